BEGIN TRANSACTION;
CREATE TABLE bisection_attempts (
  question TEXT PRIMARY KEY,
  day INTEGER NOT NULL,
  retries INTEGER NOT NULL,
  is_finished INTEGER NOT NULL
);
CREATE TABLE bisection_explanations (
  sides TEXT PRIMARY KEY,
  day INTEGER NOT NULL,
  record TEXT NOT NULL
);
CREATE TABLE bisections (
  id INTEGER PRIMARY KEY,
  record TEXT NOT NULL
);
CREATE TABLE comparisons (
  id INTEGER PRIMARY KEY,
  reuse_key TEXT, -- set where an equal request may be answered from here
  recorded_at INTEGER NOT NULL,
  json TEXT NOT NULL
);
INSERT INTO "comparisons" VALUES(1,NULL,1799417902,'{"old":{"outcome":"not run","skipped_work":false},"new":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":3,"changes":[{"metric":"cpu","verdict":"measured","at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","new_value":0.021122,"method":"solo","pairs":3}],"pairs":[{"method":"solo","new":{"outcome":"finished","cpu_seconds":0.02124,"wall_seconds":0.059098,"memory_bytes":1257472,"off_cpu_seconds":0.008067}},{"method":"solo","new":{"outcome":"finished","cpu_seconds":0.021122,"wall_seconds":0.033295,"memory_bytes":1257472,"off_cpu_seconds":0}},{"method":"solo","new":{"outcome":"finished","cpu_seconds":0.021084,"wall_seconds":0.047938,"memory_bytes":1257472,"off_cpu_seconds":0.002939}}]}');
INSERT INTO "comparisons" VALUES(2,NULL,1799417903,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"0548a59ca18d9506974d2e35926f8bd7b7aea127","revision":"0548a59ca18d9506974d2e35926f8bd7b7aea127","toolchain_id":"f159e1cea7e0de1e03357f93","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"crashed","failure":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"failed","at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","method":"shared","pairs":0,"note":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)"}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.021168,"wall_seconds":0.062367,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"crashed"}}]}');
INSERT INTO "comparisons" VALUES(3,NULL,1799417904,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"0548a59ca18d9506974d2e35926f8bd7b7aea127","revision":"0548a59ca18d9506974d2e35926f8bd7b7aea127","toolchain_id":"f159e1cea7e0de1e03357f93","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"crashed","failure":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"failed","at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","method":"shared","pairs":0,"note":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)"}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.02099,"wall_seconds":0.067897,"memory_bytes":1257472,"off_cpu_seconds":0.00695},"new":{"outcome":"crashed"}}]}');
INSERT INTO "comparisons" VALUES(4,NULL,1799417904,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"f8e34568f986cb4c70e7874d1ba969a76b7fbfce","revision":"f8e34568f986cb4c70e7874d1ba969a76b7fbfce","toolchain_id":"45ee6bd8caf5131e9b7fca39","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"crashed","failure":"ld.lld of f8e34568f986cb4c70e7874d1ba969a76b7fbfce crashed (Aborted)","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"failed","at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","method":"shared","pairs":0,"note":"ld.lld of f8e34568f986cb4c70e7874d1ba969a76b7fbfce crashed (Aborted)"}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.02097,"wall_seconds":0.039459,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"crashed"}}]}');
INSERT INTO "comparisons" VALUES(5,NULL,1799417904,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"f7b96988b60d5fed3967e177941b8a645e4cb1f9","revision":"f7b96988b60d5fed3967e177941b8a645e4cb1f9","toolchain_id":"2f14b717a7fd5459389cbb1b","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"inconclusive","ratio":0.99044086174918,"low":0.75378109694474082,"high":1.3014031588196919,"at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","old_value":0.021027,"new_value":0.020826,"method":"solo","pairs":1}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.021027,"wall_seconds":0.043195,"memory_bytes":1257472,"off_cpu_seconds":0.003312},"new":{"outcome":"finished","cpu_seconds":0.020826,"wall_seconds":0.032793,"memory_bytes":1257472,"off_cpu_seconds":0}}]}');
INSERT INTO "comparisons" VALUES(6,NULL,1799417905,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"f7b96988b60d5fed3967e177941b8a645e4cb1f9","revision":"f7b96988b60d5fed3967e177941b8a645e4cb1f9","toolchain_id":"2f14b717a7fd5459389cbb1b","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":10,"changes":[{"metric":"cpu","verdict":"unchanged","ratio":0.99939365789115764,"low":0.926705384002694,"high":1.0777834041699759,"at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","old_value":0.020845096319200149,"new_value":0.020832457059538959,"method":"solo","pairs":5}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020902,"wall_seconds":0.046687,"memory_bytes":1257472,"off_cpu_seconds":0.003996},"new":{"outcome":"finished","cpu_seconds":0.020878,"wall_seconds":0.044013,"memory_bytes":1257472,"off_cpu_seconds":0}},{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020767,"wall_seconds":0.038726,"memory_bytes":1257472,"off_cpu_seconds":0.004032},"new":{"outcome":"finished","cpu_seconds":0.020955,"wall_seconds":0.043932,"memory_bytes":1257472,"off_cpu_seconds":0.004005}},{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020936,"wall_seconds":0.052073,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"finished","cpu_seconds":0.020756,"wall_seconds":0.031375,"memory_bytes":1257472,"off_cpu_seconds":0}},{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020839,"wall_seconds":0.035498,"memory_bytes":1257472,"off_cpu_seconds":0.005892},"new":{"outcome":"finished","cpu_seconds":0.02075,"wall_seconds":0.032397,"memory_bytes":1257472,"off_cpu_seconds":0}},{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020782,"wall_seconds":0.032152,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"finished","cpu_seconds":0.020824,"wall_seconds":0.038887,"memory_bytes":1257472,"off_cpu_seconds":0}}]}');
INSERT INTO "comparisons" VALUES(7,NULL,1799417906,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"0548a59ca18d9506974d2e35926f8bd7b7aea127","revision":"0548a59ca18d9506974d2e35926f8bd7b7aea127","toolchain_id":"f159e1cea7e0de1e03357f93","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"crashed","failure":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"failed","at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","method":"shared","pairs":0,"note":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)"}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020754,"wall_seconds":0.043294,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"crashed"}}]}');
INSERT INTO "comparisons" VALUES(8,NULL,1799417907,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"0129c0fd277844d713d1d5721a1500748e9335fd","revision":"0129c0fd277844d713d1d5721a1500748e9335fd","toolchain_id":"8ea55a3f746651d1086a88ed","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":20,"changes":[{"metric":"cpu","verdict":"unchanged","ratio":0.99878934676830178,"low":0.9450352055322806,"high":1.05560105420197,"at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","old_value":0.0208304229960815,"new_value":0.020805204577163654,"method":"shared","pairs":8}],"pairs":[{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020753,"wall_seconds":0.132996,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.02076,"wall_seconds":0.134674,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020756,"wall_seconds":0.101467,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.02096,"wall_seconds":0.111893,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020718,"wall_seconds":0.093054,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.02067,"wall_seconds":0.095709,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020974,"wall_seconds":0.13403,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.020881,"wall_seconds":0.138379,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020799,"wall_seconds":0.156516,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.020699,"wall_seconds":0.15763,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020889,"wall_seconds":0.080363,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.020901,"wall_seconds":0.07614,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.020712,"wall_seconds":0.086554,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.02067,"wall_seconds":0.083571,"memory_bytes":1257472}},{"method":"shared","old":{"outcome":"finished","cpu_seconds":0.021045,"wall_seconds":0.182112,"memory_bytes":1257472},"new":{"outcome":"finished","cpu_seconds":0.020903,"wall_seconds":0.171188,"memory_bytes":1257472}},{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.021112,"wall_seconds":0.068539,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"finished","cpu_seconds":0.021143,"wall_seconds":0.086015,"memory_bytes":1257472,"off_cpu_seconds":0}}]}');
INSERT INTO "comparisons" VALUES(9,NULL,1799417908,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"4adbf1b1112cac822ef214524fb5c5871a63e797","revision":"4adbf1b1112cac822ef214524fb5c5871a63e797","toolchain_id":"4d7a063fc6fa48a69b81e609","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"inconclusive","ratio":1.0136868710954268,"low":0.77146834362648564,"high":1.3319549416647753,"at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","old_value":0.020969,"new_value":0.021256,"method":"solo","pairs":1}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020969,"wall_seconds":0.059271,"memory_bytes":1257472,"off_cpu_seconds":0.00264},"new":{"outcome":"finished","cpu_seconds":0.021256,"wall_seconds":0.059738,"memory_bytes":1257472,"off_cpu_seconds":0}}]}');
INSERT INTO "comparisons" VALUES(10,NULL,1799417908,'{"old":{"toolchain":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","revision":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","toolchain_id":"c4313a4f579e86637c6eb831","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"finished","skipped_work":false},"new":{"toolchain":"0548a59ca18d9506974d2e35926f8bd7b7aea127","revision":"0548a59ca18d9506974d2e35926f8bd7b7aea127","toolchain_id":"f159e1cea7e0de1e03357f93","case":"command","case_version":"d13349ce1d48d7d6e102c583","outcome":"crashed","failure":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)","skipped_work":false},"host":"vm","processor":"AMD EPYC","output_changed":false,"runs":2,"changes":[{"metric":"cpu","verdict":"failed","at_least":false,"threshold":0.2,"is_budget":false,"unit":"seconds","method":"shared","pairs":0,"note":"ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)"}],"pairs":[{"method":"solo","old":{"outcome":"finished","cpu_seconds":0.020897,"wall_seconds":0.052176,"memory_bytes":1257472,"off_cpu_seconds":0},"new":{"outcome":"crashed"}}]}');
CREATE TABLE host_noise (
  host TEXT NOT NULL,
  method TEXT NOT NULL,
  variance REAL NOT NULL,
  weight REAL NOT NULL, -- the degrees of freedom behind it
  PRIMARY KEY (host, method)
);
CREATE TABLE levels (
  branch TEXT NOT NULL,
  case_name TEXT NOT NULL,
  metric TEXT NOT NULL,
  anchor_value REAL,
  reference TEXT,
  reference_order INTEGER NOT NULL,
  PRIMARY KEY (branch, case_name, metric)
);
INSERT INTO "levels" VALUES('main','command','cpu',0.021122,NULL,0);
CREATE TABLE notices (
  id INTEGER PRIMARY KEY,
  target TEXT NOT NULL,
  marker TEXT NOT NULL,
  thread TEXT NOT NULL,
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  closes INTEGER NOT NULL,
  queued INTEGER NOT NULL,
  is_delivered INTEGER NOT NULL DEFAULT 0,
  issue INTEGER,
  UNIQUE (target, marker)
);
INSERT INTO "notices" VALUES(1,'github:llvm/bot','377d785e86f50c0018431c23','90cc95a192fb743cfef42792','[ltowatch] main: command crashed','ltowatch on `main`: bisected

Caused by `f8e34568f986` `Change 2` (`ltowatch`)

- Regression 1: `command crashed`

To reproduce: `ltowatch compare ''f8e34568f986~1'' f8e34568f986 --metric cpu -- ''{bin}/ld.lld''`

---

> `ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)`  
',0,1799417905,1,1);
INSERT INTO "notices" VALUES(2,'webhook','377d785e86f50c0018431c23','90cc95a192fb743cfef42792','[ltowatch] main: command crashed','ltowatch on `main`: bisected

Caused by `f8e34568f986` `Change 2` (`ltowatch`)

- Regression 1: `command crashed`

To reproduce: `ltowatch compare ''f8e34568f986~1'' f8e34568f986 --metric cpu -- ''{bin}/ld.lld''`
',0,1799417905,1,0);
INSERT INTO "notices" VALUES(3,'github:llvm/bot','bcb3db3fc09d8874944131a9','90cc95a192fb743cfef42792','[ltowatch] main: command crashed','ltowatch on `main`: fixed

Caused by `f8e34568f986` `Change 2` (`ltowatch`)
Fixed by `4adbf1b1112c` `Change 4` (`ltowatch`)

- Regression 1: `command crashed`
',1,1799417908,1,1);
INSERT INTO "notices" VALUES(4,'webhook','bcb3db3fc09d8874944131a9','90cc95a192fb743cfef42792','[ltowatch] main: command crashed','ltowatch on `main`: fixed

Caused by `f8e34568f986` `Change 2` (`ltowatch`)
Fixed by `4adbf1b1112c` `Change 4` (`ltowatch`)

- Regression 1: `command crashed`
',1,1799417908,1,0);
CREATE TABLE outbox (
  target TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES runs,
  slot TEXT,
  copy INTEGER NOT NULL,
  is_delivered INTEGER NOT NULL,
  PRIMARY KEY (target, run)
) WITHOUT ROWID;
INSERT INTO "outbox" VALUES('http://127.0.0.1:35337/write?db=ltowatch',1,NULL,1,1);
INSERT INTO "outbox" VALUES('http://127.0.0.1:35337/write?db=ltowatch',2,NULL,1,1);
INSERT INTO "outbox" VALUES('http://127.0.0.1:35337/write?db=ltowatch',3,NULL,1,1);
INSERT INTO "outbox" VALUES('http://127.0.0.1:35337/write?db=ltowatch',4,NULL,1,1);
CREATE TABLE points (
  run INTEGER NOT NULL REFERENCES runs,
  series INTEGER NOT NULL REFERENCES series,
  verdict TEXT NOT NULL,
  value REAL,
  ratio REAL,
  low REAL,
  high REAL,
  anchor_value REAL,
  PRIMARY KEY (run, series)
) WITHOUT ROWID;
INSERT INTO "points" VALUES(1,1,'measured',0.021122,1.0,1.0,1.0,0.021122);
INSERT INTO "points" VALUES(1,2,'measured',2.11486666666666663083e-02,NULL,NULL,NULL,NULL);
INSERT INTO "points" VALUES(2,1,'failed',NULL,NULL,NULL,NULL,0.021122);
INSERT INTO "points" VALUES(3,1,'failed',NULL,NULL,NULL,NULL,0.021122);
INSERT INTO "points" VALUES(4,1,'unchanged',2.10964285824400687996e-02,9.98789346768301777856e-01,9.45035205532280597751e-01,1.05560105420197,0.021122);
INSERT INTO "points" VALUES(4,2,'measured',0.021143,NULL,NULL,NULL,NULL);
CREATE TABLE regressions (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  branch TEXT NOT NULL,
  record TEXT NOT NULL,
  evidence TEXT NOT NULL
);
INSERT INTO "regressions" VALUES(1,'86d86952-8275-443e-a3a2-1b3b5307c43f','main','{"uuid":"86d86952-8275-443e-a3a2-1b3b5307c43f","kind":"failure","state":"fixed","branch":"main","case":"command","metric":"cpu","unit":"seconds","is_at_least":false,"good":{"name":"0abbc3c56c252e806a633b92e1654a3d33b7c32d","subject":"Start","author":"ltowatch","order":1},"bad":{"name":"0548a59ca18d9506974d2e35926f8bd7b7aea127","subject":"Change 3","author":"ltowatch","order":4},"culprit":{"name":"f8e34568f986cb4c70e7874d1ba969a76b7fbfce","subject":"Change 2","author":"ltowatch","order":3},"fix":{"name":"4adbf1b1112cac822ef214524fb5c5871a63e797","subject":"Change 4","author":"ltowatch","order":5},"candidates":[],"outcome":"crashed","command":"ltowatch compare ''f8e34568f986~1'' f8e34568f986 --metric cpu -- ''{bin}/ld.lld''","opened":1799417903,"bisected":1799417905,"closed":1799417907,"attempts":0,"last_bad":{"name":"0548a59ca18d9506974d2e35926f8bd7b7aea127","subject":"Change 3","author":"ltowatch","order":4},"gone":{"name":"0129c0fd277844d713d1d5721a1500748e9335fd","subject":"Change 5","author":"ltowatch","order":6},"is_fix_pending":false,"announced":"fixed","thread":"90cc95a192fb743cfef42792","recurrence_count":0,"is_off_branch":false,"is_anchor_pending":false}','{"report":"> `ld.lld of 0548a59ca18d9506974d2e35926f8bd7b7aea127 crashed (Aborted)`  \n"}');
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  is_night INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  branch TEXT NOT NULL,
  toolchain TEXT NOT NULL,
  revision TEXT,
  commit_order INTEGER NOT NULL,
  subject TEXT,
  author TEXT,
  committed INTEGER NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  host TEXT NOT NULL,
  configuration TEXT,
  note TEXT
);
INSERT INTO "runs" VALUES(1,'46aa28d4-f7aa-4af1-81a9-9cdbc93acba6',1,'measured','main','0abbc3c56c252e806a633b92e1654a3d33b7c32d','0abbc3c56c252e806a633b92e1654a3d33b7c32d',1,'Start','ltowatch',1700000600,1799417901,1799417902,'vm','-DCMAKE_BUILD_TYPE=Release ''-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' ''-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' -DLLVM_ENABLE_ASSERTIONS=OFF -DLLVM_ENABLE_PROJECTS=lld -DLLVM_TARGETS_TO_BUILD=AArch64 -DCMAKE_C_COMPILER=/usr/local/bin/cc -DCMAKE_CXX_COMPILER=/usr/local/bin/c++ -DLLVM_USE_LINKER=lld; x86_64-conda-linux-gnu-cc (conda-forge gcc 16.2.0-7) 16.2.0; x86_64-conda-linux-gnu-c++ (conda-forge gcc 16.2.0-7) 16.2.0; x86_64',NULL);
INSERT INTO "runs" VALUES(2,'f079dd10-2b45-4e3b-bd7c-985aeb6f2b2a',1,'measured','main','0548a59ca18d9506974d2e35926f8bd7b7aea127','0548a59ca18d9506974d2e35926f8bd7b7aea127',4,'Change 3','ltowatch',1700002400,1799417902,1799417903,'vm','-DCMAKE_BUILD_TYPE=Release ''-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' ''-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' -DLLVM_ENABLE_ASSERTIONS=OFF -DLLVM_ENABLE_PROJECTS=lld -DLLVM_TARGETS_TO_BUILD=AArch64 -DCMAKE_C_COMPILER=/usr/local/bin/cc -DCMAKE_CXX_COMPILER=/usr/local/bin/c++ -DLLVM_USE_LINKER=lld; x86_64-conda-linux-gnu-cc (conda-forge gcc 16.2.0-7) 16.2.0; x86_64-conda-linux-gnu-c++ (conda-forge gcc 16.2.0-7) 16.2.0; x86_64',NULL);
INSERT INTO "runs" VALUES(3,'6423cf8c-d326-448a-9702-4b2a41ed98f7',1,'measured','main','0548a59ca18d9506974d2e35926f8bd7b7aea127','0548a59ca18d9506974d2e35926f8bd7b7aea127',4,'Change 3','ltowatch',1700002400,1799417905,1799417906,'vm','-DCMAKE_BUILD_TYPE=Release ''-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' ''-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' -DLLVM_ENABLE_ASSERTIONS=OFF -DLLVM_ENABLE_PROJECTS=lld -DLLVM_TARGETS_TO_BUILD=AArch64 -DCMAKE_C_COMPILER=/usr/local/bin/cc -DCMAKE_CXX_COMPILER=/usr/local/bin/c++ -DLLVM_USE_LINKER=lld; x86_64-conda-linux-gnu-cc (conda-forge gcc 16.2.0-7) 16.2.0; x86_64-conda-linux-gnu-c++ (conda-forge gcc 16.2.0-7) 16.2.0; x86_64',NULL);
INSERT INTO "runs" VALUES(4,'7343f7f5-6677-4b49-a77f-347fe27cf261',1,'measured','main','0129c0fd277844d713d1d5721a1500748e9335fd','0129c0fd277844d713d1d5721a1500748e9335fd',6,'Change 5','ltowatch',1700003600,1799417906,1799417907,'vm','-DCMAKE_BUILD_TYPE=Release ''-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' ''-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG -falign-functions=64'' -DLLVM_ENABLE_ASSERTIONS=OFF -DLLVM_ENABLE_PROJECTS=lld -DLLVM_TARGETS_TO_BUILD=AArch64 -DCMAKE_C_COMPILER=/usr/local/bin/cc -DCMAKE_CXX_COMPILER=/usr/local/bin/c++ -DLLVM_USE_LINKER=lld; x86_64-conda-linux-gnu-cc (conda-forge gcc 16.2.0-7) 16.2.0; x86_64-conda-linux-gnu-c++ (conda-forge gcc 16.2.0-7) 16.2.0; x86_64',NULL);
CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  case_name TEXT NOT NULL,
  case_version TEXT NOT NULL,
  metric TEXT NOT NULL,
  anchor TEXT NOT NULL,
  unit TEXT NOT NULL,
  UNIQUE (case_name, case_version, metric, anchor, unit)
);
INSERT INTO "series" VALUES(1,'command','d13349ce1d48d7d6e102c583','cpu','0abbc3c56c252e806a633b92e1654a3d33b7c32d','seconds');
INSERT INTO "series" VALUES(2,'command','d13349ce1d48d7d6e102c583','cpu','','seconds');
CREATE TABLE unfinished_series (key TEXT PRIMARY KEY, uuid TEXT NOT NULL);
CREATE TABLE watches (
  branch TEXT NOT NULL,
  case_name TEXT NOT NULL,
  case_version TEXT,
  pin TEXT,
  anchor TEXT NOT NULL,
  anchor_order INTEGER NOT NULL,
  last TEXT NOT NULL,
  last_order INTEGER NOT NULL,
  baseline_failure_count INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (branch, case_name)
);
INSERT INTO "watches" VALUES('main','command','d13349ce1d48d7d6e102c583',NULL,'0abbc3c56c252e806a633b92e1654a3d33b7c32d',1,'0129c0fd277844d713d1d5721a1500748e9335fd',6,0);
CREATE INDEX comparisons_by_reuse_key ON comparisons (reuse_key) WHERE reuse_key IS NOT NULL;
CREATE VIEW samples AS
SELECT comparisons.id AS comparison, recorded_at, comparisons.json ->> 'host' AS host,
       comparisons.json -> run.key ->> 'toolchain' AS toolchain,
       comparisons.json -> run.key ->> 'case' AS case_name,
       pair.key AS pair, pair.value ->> 'method' AS method, run.key AS side,
       run.value ->> 'outcome' AS outcome, run.value ->> 'cpu_seconds' AS cpu_seconds,
       run.value ->> 'wall_seconds' AS wall_seconds, run.value ->> 'memory_bytes' AS memory_bytes,
       run.value ->> 'instructions' AS instructions, run.value ->> 'output_bytes' AS output_bytes
FROM comparisons, json_each(comparisons.json, '$.pairs') AS pair, json_each(pair.value) AS run
WHERE run.type = 'object';
CREATE INDEX outbox_by_slot ON outbox (target, slot, copy);
CREATE INDEX outbox_by_run ON outbox (run);
COMMIT;
PRAGMA user_version = 2;
