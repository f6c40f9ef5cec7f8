// A case's page: a row of charts a metric, with the workload's other modes beside it.

const ZOOM_COUNTS = [30, 90, 365];

function workloadOf(name) {
  return name.replace(/\/[^/]*$/, '');
}

function modeColour(name) {
  return name.endsWith('/full') ? 'second' : 'accent';
}

// Fills `container`, which must be in the page already.
function drawMetrics(container, modes, axis, isPaired) {
  axis.charts.splice(0).forEach(chart => chart.destroy());
  show(container);
  const linesOf = mode => mode.lines.filter(line => line.paired === isPaired);
  const metrics = new Set(modes.flatMap(linesOf).map(line => line.metric));
  const known = [...METRIC_TITLES.keys()].filter(metric => metrics.has(metric));
  for (const metric of new Set([...known, ...metrics])) {
    const shown = modes.map(mode => [mode, linesOf(mode).find(line => line.metric === metric)])
      .filter(([, line]) => line);
    const panels = shown.map(([{name}]) => h('div.panel', h(`h3.${modeColour(name)}`, name)));
    container.append(card(metricTitle(metric), null, h('div.panels', panels)));
    shown.forEach(([mode, line], i) => drawHistory(panels[i], line, axis, {
      colour: modeColour(mode.name),
      regressions: mode.regressions.filter(regression => regression.metric === metric),
    }));
  }
}

async function readModes(entry) {
  const siblings = overview.cases.filter(other => other !== entry &&
    other.branch === entry.branch && workloadOf(other.name) === workloadOf(entry.name));
  return Promise.all([entry, ...siblings].map(async mode => ({
    name: mode.name,
    lines: await fetchData(mode),
    regressions: overview.regressions.filter(regression =>
      regression.branch === mode.branch && regression.case === mode.name),
  })));
}

async function casePage(parameters, view) {
  const entry = overview.cases.find(({branch, name}) =>
    branch === parameters.get('branch') && name === parameters.get('name'));
  if (!entry) return notFound('case');
  const modes = await readModes(entry);
  const axis = new RunAxis(measuredRuns(entry.branch));
  const has = isPaired => modes[0].lines.some(line => line.paired === isPaired);
  const charts = h('div');
  const draw = isPaired => drawMetrics(charts, modes, axis, isPaired);
  view.title = entry.name;
  view.onShown = () => draw(has(true));
  view.onLeft = () => axis.charts.forEach(chart => chart.destroy());

  const zooms = ZOOM_COUNTS.filter(count => count < axis.runs.length)
    .map(count => [count, `Last ${count}`]);
  const regressions = modes.flatMap(mode => mode.regressions).sort((a, b) => b.id - a.id);
  return [
    h('div.page-head',
      h('div', h('h1', entry.name), h('p.muted', `On ${entry.branch}. `,
        has(true) && 'The coloured band is the interval; the grey one is the threshold round ' +
          'the anchor. ',
        'Drag to zoom; click a point to compare it with the run before.')),
      h('div.controls',
        has(true) && has(false) && switcher([[true, 'Paired'], [false, 'Solo']], true, draw),
        switcher([...zooms, [Infinity, 'All runs']], Infinity, count => axis.zoomToLast(count)))),
    charts,
    regressions.length > 0 && card('Regressions', null, regressionsTable(regressions)),
  ];
}
