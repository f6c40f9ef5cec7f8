// Any two recorded runs, side by side. They were never measured against each other, so a verdict
// needs both to have been paired with one anchor, or with anchors that continue one another.

const VERDICT_ORDER = ['failed', 'regressed', 'improved', 'inconclusive', 'not paired',
  'workload changed', 'unchanged'];

// A run's id, a toolchain's name, or the start of a hash.
function findRun(runs, word) {
  return runs.find(run => String(run.id) === word) ||
    last(runs.filter(run => word && run.toolchain.startsWith(word)));
}

// Its figures by case and metric, the paired one where there are two.
async function figuresOf(run) {
  const cases = overview.cases.filter(entry => entry.branch === run.branch);
  const figures = new Map();
  (await Promise.all(cases.map(fetchData))).forEach((lines, i) => {
    for (const line of lines) {
      const key = JSON.stringify([cases[i].name, line.metric]);
      const index = line.runs.indexOf(run.id);
      if (index >= 0 && !figures.has(key)) {
        figures.set(key, {...dotAt(line, index), name: cases[i].name, line});
      }
    }
  });
  return figures;
}

// The two intervals are independent, so their widths add as squares.
function pairedChange(before, after, ratio) {
  const reach = (dot, edge) => Math.log(dot[edge] === null ? NaN : dot[edge] / dot.value);
  const isExact = dot => dot.line.unit !== 'seconds' && dot.low === null;
  const width = (up, down) => (isExact(before) && isExact(after) ? 0 :
    Math.hypot(reach(after, up), reach(before, down)));
  const low = ratio / Math.exp(width('low', 'high'));
  const high = ratio * Math.exp(width('high', 'low'));
  return {ratio, low, high, verdict: judge(after.line.metric, low, high)};
}

function changeBetween(before, after) {
  if (before.value === null || after.value === null) return {verdict: 'failed'};
  if (before.era.version !== after.era.version) return {verdict: 'workload changed'};
  const ratio = after.value === before.value ? 1 : after.value / before.value;
  if (['count', 'rule'].includes(after.line.unit) && !METRIC_TITLES.has(after.line.metric)) {
    return {ratio, verdict: judge(after.line.metric, ratio, ratio)};
  }
  if (!before.line.paired || !after.line.paired) return {ratio, verdict: 'not paired'};
  if (before.era.anchor === after.era.anchor) {
    return pairedChange(before, after, after.ratio / before.ratio);
  }
  const isContinued = before.line === after.line && after.run.revision;
  return isContinued ? pairedChange(before, after, ratio) : {ratio, verdict: 'not paired'};
}

// The interval and the estimate on a logarithmic scale that all rows share.
function intervalBar({ratio, low = ratio, high = ratio, verdict}, widest) {
  if (!(ratio > 0 && ratio < Infinity)) return null;
  const at = value => Math.min(Math.max(0.5 + Math.log(value || ratio) / widest / 2, 0), 1);
  return h(`span.track.interval.${toneOf(verdict)}`, h('i.zero', {style: {left: '50%'}}),
    h('i.bar', {style: {left: percentage(at(low)), width: percentage(at(high) - at(low))}}),
    h('i.probe', {style: {left: percentage(at(ratio))}}));
}

function changesCard(oldFigures, newFigures) {
  const size = ({ratio}) => (ratio > 0 && ratio < Infinity ? Math.abs(Math.log(ratio)) : 0);
  const changes = [...newFigures].filter(([key]) => oldFigures.has(key)).map(([key, after]) =>
    ({...changeBetween(oldFigures.get(key), after), before: oldFigures.get(key), after}))
    .sort((a, b) => VERDICT_ORDER.indexOf(a.verdict) - VERDICT_ORDER.indexOf(b.verdict) ||
      size(b) - size(a));
  const widest = Math.max(0.05, ...changes.map(size)) * 1.25;
  const text = dot => (dot.value === null ? 'failed' : formatValue(dot.line.unit, dot.value));
  const counts = [...groupBy(changes, change => change.verdict)].map(([verdict, group]) =>
    h(`span.badge.${toneOf(verdict)}`, `${group.length} ${verdict}`));
  const alone = oldFigures.size + newFigures.size - 2 * changes.length;
  return card('Changes', counts,
    table(['Case', 'Metric', '>Old', '>New', '>Change', '', 'Interval', 'Verdict'],
      changes.map(({before, after, ...change}) => [
        caseLink(after.run.branch, after.name), metricTitle(after.line.metric), text(before),
        text(after), after.line.unit !== 'rule' && h('b', formatRatio(change.ratio)),
        intervalBar(change, widest), h('span.muted', formatInterval(change.low, change.high)),
        badge(change.verdict),
      ])),
    alone > 0 && h('p.note', `Left out: ${plural(alone, 'figure')} that only one of the two has.`));
}

function runPicker(title, runs, chosen, choose) {
  const option = run => h('option', {value: run.id, selected: run === chosen},
    [shortName(run.toolchain), formatDate(run.committed || run.started),
      (run.subject || '').slice(0, 70)].join(' · '));
  return h('label.picker', h('span.muted', title),
    h('select', {onchange: event => choose(event.target.value)},
      [...groupBy(runs, run => run.branch)].map(([label, group]) =>
        h('optgroup', {label}, group.reverse().map(option)))));
}

async function comparePage(parameters, view) {
  const runs = overview.runs.filter(run => run.outcome === 'measured');
  if (runs.length < 2) return h('div.empty', h('h1', 'There are not two runs to compare yet'));
  const ofBranch = measuredRuns(defaultBranch());
  const recent = (ofBranch.length < 2 ? runs : ofBranch).slice(-2);
  const [before, after] = ['old', 'new'].map((side, i) =>
    (parameters.has(side) ? findRun(runs, parameters.get(side)) : recent[i]));
  if (!before || !after) return notFound('run');
  const url = changed => pageUrl('compare', {old: before.id, new: after.id, ...changed});
  const ends = [before, after].map(run => shellWord(run.revision || run.toolchain));
  view.title = `${shortName(before.toolchain)} → ${shortName(after.toolchain)}`;
  return [
    h('div.page-head', h('h1', 'Compare two runs')),
    h('section.card.pickers',
      runPicker('Old', runs, before, id => location.assign(url({old: id}))),
      h('a.swap', {href: url({old: after.id, new: before.id}), title: 'Swap'}, '⇄'),
      runPicker('New', runs, after, id => location.assign(url({new: id})))),
    changesCard(...await Promise.all([before, after].map(figuresOf))),
    card('Measure them against each other', 'For a tighter interval than the history gives',
      copyable(`ltowatch compare ${ends.join(' ')}`, 'command')),
  ];
}
