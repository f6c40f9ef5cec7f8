// The front page: what regressed, since when, by whose commit, and whether last night ran.

const LATE_SECONDS = 1.5 * DAY_SECONDS;
const NIGHTS_SHOWN = 45;
const CLOSED_SHOWN = 8;
const NIGHT_OUTCOMES = {
  measured: ['good', 'Last night ran'],
  idle: ['good', 'Last night had no new commit'],
  unbuildable: ['warn', 'Last night did not build'],
  'out of time': ['warn', 'Last night ran out of time'],
  failed: ['bad', 'Last night failed'],
};

function statusTile(tone, title, ...details) {
  const sign = {good: '✓', warn: '!', bad: '!', plain: '–'}[tone];
  return h(`section.tile.${tone}`, h('span.sign', {'aria-hidden': true}, sign),
    h('div', h('h2', title), details));
}

function regressionsTile(standing, causes) {
  if (!standing.length) {
    const count = overview.regressions.length;
    return statusTile('good', 'No standing regression',
      h('p', count ? `${count} closed so far` : 'None has been found so far'));
  }
  const cases = new Set(standing.map(regression => regression.case)).size;
  const oldest = Math.min(...standing.map(regression => regression.opened));
  return statusTile('bad', `${plural(cases, 'case')} regressed`,
    h('p', `${plural(causes, 'cause')}, standing since ${formatDate(oldest)}`));
}

// A bar a night, and a hollow one for each day without any.
function nightsStrip(nights, branch) {
  const alarmed = new Set(overview.regressions
    .filter(regression => regression.branch === branch && regression.state !== 'dismissed')
    .map(regression => regression.bad.name));
  const bars = nights.slice(-NIGHTS_SHOWN).flatMap((night, i, shown) => {
    const next = i + 1 < shown.length ? shown[i + 1].started : Date.now() / 1000;
    const missed = Math.floor((next - night.started - LATE_SECONDS) / DAY_SECONDS) + 1;
    const isAlarm = night.outcome === 'measured' && alarmed.has(night.toolchain);
    const outcome = isAlarm ? 'found a regression' : night.outcome;
    const kind = isAlarm ? 'alarm' : night.outcome.replace(/ /g, '-');
    return [
      h(`i.${kind}`, {title: `${formatTime(night.started)}: ${outcome}\n${night.note || ''}`}),
      ...Array.from({length: Math.min(missed, NIGHTS_SHOWN)},
        () => h('i.missed', {title: 'No run'})),
    ];
  });
  return h('div.nights', bars.slice(-NIGHTS_SHOWN));
}

// Judged by the reader's clock, so that a site that the bot has stopped writing says so.
function nightTile(branch) {
  const nights = runsByBranch.get(branch).filter(run => run.is_night).sort(byStart);
  if (!nights.length) {
    return statusTile('plain', 'No night yet', h('p', 'These runs were recorded by hand'));
  }
  const night = last(nights);
  const age = ageSeconds(night.started);
  const [tone, title] = age > LATE_SECONDS
    ? ['bad', `No night for ${plural(Math.round(age / DAY_SECONDS), 'day')}`]
    : NIGHT_OUTCOMES[night.outcome];
  const tile = statusTile(tone, title,
    h('p', revisionName(night.toolchain), ` on ${night.host}, `,
      h('span', {title: formatTime(night.started)}, formatAge(night.started))),
    night.note && h('p.note', night.note));
  tile.append(nightsStrip(nights, branch));
  return tile;
}

function causeOf({branch, culprit, kind, good, bad, uuid}) {
  if (kind === 'budget') return uuid;
  return JSON.stringify([branch, culprit ? culprit.name : [good.name, bad.name]]);
}

// The records that share a cause, largest first.
function causeCard(regressions) {
  const [worst] = regressions.sort((a, b) => (b.ratio || 1e9) - (a.ratio || 1e9));
  const opened = Math.min(...regressions.map(regression => regression.opened));
  const {culprit} = worst;
  return h(`article.cause-card.${toneOf(worst.state)}`,
    h('div.cause-text',
      h('h3', h('a', {href: regressionUrl(worst)}, regressionTitle(worst))),
      h('p.facts',
        culprit && isHash(culprit.name) && h('span', revisionName(culprit.name)),
        culprit && culprit.author && h('span', 'by ', h('b', culprit.author)),
        h('span', `since ${formatDate(opened)} (${formatAge(opened)})`),
        runsByBranch.size > 1 && h('span', `on ${worst.branch}`)),
      worst.where && h('p.where', worst.where)),
    h('div.hits', regressions.map(regression => h('a.hit', {href: regressionUrl(regression)},
      h('span', regression.case), h('span.muted', regressionMetric(regression)),
      h('b', regressionSize(regression))))));
}

// At least a tenth of the value high, so that noise looks as small as it is.
function sparkline(line, width) {
  const height = 24;
  const values = line.values.map((value, i) =>
    (dotAt(line, i).era.version === last(line.eras).version ? value : null));
  const known = values.filter(value => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const span = Math.max(high - low, high * 0.1) || 1;
  const x = i => (width - 3 - (values.length - 1 - i) * (width - 6) / (values.length - 1 || 1));
  const y = value => height / 2 - (value - (low + high) / 2) / span * (height - 6);
  const path = values.map((value, i) =>
    (value === null ? '' : `${values[i - 1] == null ? 'M' : 'L'}${x(i)} ${y(value)}`));
  return svg('svg', {class: 'sparkline', width, height, 'aria-hidden': true},
    svg('path', {d: path.join('')}),
    last(values) !== null && svg('circle', {cx: width - 3, cy: y(last(values)), r: 2.2}));
}

function figureCell(entry, line, standing, sparklineWidth) {
  if (!line) return h('span.muted', '–');
  const dot = dotAt(line, line.runs.length - 1);
  const isBad = dot.value === null ||
    standing.some(({metric, case: name}) => name === entry.name && metric === line.metric);
  return h(`div.figure.${isBad ? 'bad' : ''}`, {title: `At ${shortName(dot.run.toolchain)}`},
    sparkline(line, sparklineWidth),
    h('span.value', dot.value === null ? 'failed' : formatValue(line.unit, dot.value)),
    h('span.change', isBad && dot.ratio > 1 && '▲ ', line.paired && formatRatio(dot.ratio)));
}

// Counters and rules have no column, so they are told of here.
function caseCell(entry, standing, newest) {
  const runs = entry.recent.map(line => runsById.get(last(line.runs)));
  const others = entry.recent.filter(line => !METRIC_TITLES.has(line.metric));
  const bad = standing.filter(({metric, case: name}) =>
    name === entry.name && !METRIC_TITLES.has(metric));
  return [caseLink(entry.branch, entry.name),
    bad.map(({metric}) => h('span.badge.bad', metric)),
    !bad.length && others.length > 0 && h('span.aside', `+${plural(others.length, 'check')}`),
    !runs.includes(newest) && h('span.aside', `at ${shortName(runs[0].toolchain)}`)];
}

function casesCard(branch) {
  const standing = overview.regressions.filter(r => isStanding(r) && r.branch === branch);
  const isHit = entry => standing.some(regression => regression.case === entry.name);
  const cases = overview.cases.filter(entry => entry.branch === branch)
    .sort((a, b) => isHit(b) - isHit(a));
  const lineOf = (entry, metric) => entry.recent.find(line => line.metric === metric);
  const metrics = [...METRIC_TITLES.keys()].filter(m => cases.some(entry => lineOf(entry, m)));
  const width = [200, 160, 96, 44][metrics.length - 1];
  const newest = last(measuredRuns(branch));
  const grid = table(['Case', ...metrics.map(metricTitle)], cases.map(entry => [
    caseCell(entry, standing, newest),
    ...metrics.map(metric => figureCell(entry, lineOf(entry, metric), standing, width)),
  ]));
  const filter = ({target}) => grid.querySelectorAll('tbody tr').forEach((row, i) => {
    row.hidden = !cases[i].name.toLowerCase().includes(target.value.trim().toLowerCase());
  });
  return card('Cases', [
    'Recent runs, the latest figure, and its change from the anchor',
    h('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter', oninput: filter}),
  ], grid);
}

function closedCard() {
  const closed = overview.regressions.filter(regression => !isStanding(regression))
    .sort((a, b) => b.closed - a.closed);
  if (!closed.length) return null;
  const body = h('div', regressionsTable(closed.slice(0, CLOSED_SHOWN)));
  const showAll = ({target}) => {
    target.remove();
    show(body, regressionsTable(closed));
  };
  return card('Closed', closed.length > CLOSED_SHOWN &&
    h('button', {type: 'button', onclick: showAll}, `Show all ${closed.length}`), body);
}

function frontPage(parameters) {
  const branch = parameters.get('branch') || defaultBranch();
  if (!overview.runs.length) {
    return h('div.empty', h('h1', 'Nothing is recorded yet'),
      h('p', 'Run ', h('code', 'ltowatch nightly'), ', and write this site again.'));
  }
  if (!runsByBranch.has(branch)) return notFound('branch');
  const standing = overview.regressions.filter(isStanding)
    .sort((a, b) => (a.kind === 'budget') - (b.kind === 'budget') || b.id - a.id);
  const causes = [...groupBy(standing, causeOf).values()];
  const choose = name => location.assign(pageUrl('', {branch: name}));
  return [
    h('div.page-head', h('h1', 'Compile time on ', h('span.accent', branch)),
      runsByBranch.size > 1 &&
        switcher([...runsByBranch.keys()].map(name => [name, name]), branch, choose)),
    h('div.tiles', regressionsTile(standing, causes.length), nightTile(branch)),
    causes.map(causeCard),
    casesCard(branch),
    closedCard(),
  ];
}
