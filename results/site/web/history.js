// One line's history as a chart. Runs stand evenly spaced in commit order, which also suits
// releases, filled-in history and commits whose dates run backwards.

// The x axis that the charts of a page share, with their zoom.
class RunAxis {
  constructor(runs) {
    this.runs = runs;
    this.places = new Map(runs.map((run, place) => [run.id, place]));
    this.charts = [];
    this.zoomToLast(Infinity);
  }

  zoomToLast(count) {
    this.zoom([Math.max(this.runs.length - count, 0) - 0.5, this.runs.length - 0.5]);
  }

  zoom(range) {
    this.range = range;
    this.charts.forEach(chart => chart.updateOptions({dateWindow: [...range]}));
  }

  // The first run that holds the commit, or that is of the toolchain.
  placeOf({name, order}) {
    return this.runs.findIndex(run => (isHash(name) ? run.order >= order : run.toolchain === name));
  }

  ticks(from, to, pixels) {
    const [first, final] = [Math.ceil(from), Math.floor(to)].map(place =>
      Math.min(Math.max(place, 0), this.runs.length - 1));
    const step = Math.ceil((final - first + 1) / Math.max(1, Math.floor(pixels / 100)));
    const days = (this.runs[final].committed - this.runs[first].committed) / DAY_SECONDS;
    const hasDates = this.runs[first].committed > 0 && days * step >= final - first;
    const ticks = [];
    for (let place = first + Math.floor(step / 2); place <= final; place += step) {
      const run = this.runs[place];
      const label = hasDates ? formatDate(run.committed) : shortName(run.toolchain).slice(-14);
      ticks.push({v: place, label: escapeMarkup(label)});
    }
    return ticks;
  }
}

// Rows of [place, figure, anchor] as dygraphs' custom bars, with a gap where the workload changed.
function chartRows(line, axis) {
  const gap = [NaN, NaN, NaN];
  const limit = limitOf(line.metric);
  return line.eras.flatMap((era, e) => {
    const end = e + 1 < line.eras.length ? line.eras[e + 1].first : line.runs.length;
    const anchor = [1 / limit, 1, limit].map(factor => factor * era.anchor_value);
    const rows = [];
    for (let i = era.first; i < end; i++) {
      const value = line.values[i];
      const edge = edges => (line.paired && edges[i] !== null ? edges[i] : value);
      const bar = value === null ? gap : [edge(line.lows), value, edge(line.highs)];
      rows.push([axis.places.get(line.runs[i]), bar, anchor]);
    }
    if (e > 0 && era.version !== line.eras[e - 1].version) {
      rows.unshift([rows[0][0] - 0.5, gap, gap]);
    }
    return rows.filter(([place]) => place >= 0);
  });
}

function chartMarks(line, axis, regressions) {
  const steps = regressions.filter(({state, kind}) => state !== 'dismissed' && kind !== 'budget');
  const marks = steps.flatMap(regression => {
    const {id, culprit, bad, fix, state} = regression;
    const href = regressionUrl(regression);
    const title = `${regressionSize(regression)}, ${state}: ${regressionTitle(regression)}`;
    const tone = isStanding(regression) ? 'bad' : 'plain';
    return [
      {place: axis.placeOf(culprit || bad), text: `#${id}`, tone, href, title},
      fix && {place: axis.placeOf(fix), text: '✓', tone: 'good', href,
        title: `#${id} fixed by ${fix.subject || fix.name}`},
    ];
  });
  const at = index => axis.places.get(line.runs[index]);
  const changes = line.eras.map((era, e) => e > 0 && era.version !== line.eras[e - 1].version &&
    {place: at(era.first), text: '≠', tone: 'plain', title: 'The workload changed: a new series'});
  const failures = line.values.map((value, i) => value === null && line.values[i - 1] !== null &&
    {place: at(i), text: '✕', tone: 'bad', title: 'The case failed from here'});
  return [...marks, ...changes, ...failures].filter(mark => mark && mark.place >= 0);
}

function markElements(chart, marks) {
  const [from, to] = chart.xAxisRange();
  return marks.filter(({place}) => place >= from && place <= to).map(mark =>
    h(`div.mark.${mark.tone}`, {style: {left: `${chart.toDomXCoord(mark.place)}px`}},
      h('a', {href: mark.href, title: mark.title}, mark.text)));
}

function readout(line, index) {
  const {run, value, low, high, ratio, era} = dotAt(line, index);
  const interval = low === null ? '' : formatInterval(low / era.anchor_value,
    high / era.anchor_value);
  return [
    h('div', h('b', value === null ? 'failed' : formatValue(line.unit, value)),
      Number.isFinite(ratio) && line.unit !== 'rule' && [h('span', formatRatio(ratio)),
        h('span.muted', interval && `(${interval}) `, `from ${shortName(era.anchor)}`)]),
    h('div.muted', h('code', shortName(run.toolchain)),
      h('span', formatDate(run.committed || run.started)), h('span.subject', run.subject)),
  ];
}

function valueLabel(unit, value) {
  if (unit === 'rule' && value !== 1 && value !== 2) return '';
  return formatValue(unit, value, 4).replace(/(\.\d*[1-9])0+ |\.0+ /, '$1 ');
}

// Years of nights are several to a pixel, which is slow to paint and shows only noise. Those that
// share a few pixels become one point, with their mean and all of their intervals.
function mergedPoints(points) {
  const columns = [];
  let previous = NaN;
  for (const point of points) {
    const column = Number.isFinite(point.canvasy) ? Math.floor(point.canvasx / 3) : NaN;
    if (column === previous) last(columns).push(point);
    else columns.push([point]);
    previous = column;
  }
  return columns.map(column => ({
    ...last(column),
    canvasy: column.reduce((sum, point) => sum + point.canvasy, 0) / column.length,
    y_top: Math.max(...column.map(point => point.y_top)),
    y_bottom: Math.min(...column.map(point => point.y_bottom)),
  }));
}

function plotMerged(event) {
  const merged = {...event, points: mergedPoints(event.points)};
  Dygraph.Plotters.errorPlotter(merged);
  Dygraph.Plotters.linePlotter(merged);
}

function chartStyle(line, axis, colour) {
  return {
    labels: ['run', 'figure', 'anchor'],
    customBars: true,
    plotter: plotMerged,
    fillAlpha: 0.22,
    legend: 'never',
    gridLineColor: themeColour('grid'),
    gridLineWidth: 0.8,
    axisLineColor: themeColour('line'),
    axisLabelFontSize: 11,
    yRangePad: 14,
    series: {
      figure: {color: themeColour(colour), strokeWidth: 1.6, pointSize: 2.5,
        drawPoints: line.runs.length <= 60, highlightCircleSize: 4},
      anchor: {color: themeColour('muted'), strokeWidth: 0.7, fillAlpha: 0.09, pointSize: 0,
        highlightCircleSize: 0},
    },
    axes: {
      x: {drawGrid: false, axisLabelWidth: 100, ticker: (...view) => axis.ticks(...view)},
      y: {axisLabelWidth: 62, pixelsPerLabel: 38,
        axisLabelFormatter: value => valueLabel(line.unit, value)},
    },
  };
}

// Draws into `panel`, which must be in the page already.
function drawHistory(panel, line, axis, {colour, regressions}) {
  const [figures, plot, overlay] = [h('div.readout'), h('div.plot'), h('div.marks')];
  panel.append(figures, h('div.chart', plot, overlay));
  const marks = chartMarks(line, axis, regressions);
  const indexAt = place => line.runs.indexOf((axis.runs[place] || {}).id);
  const showAt = index => runsById.has(line.runs[index]) && show(figures, readout(line, index));
  showAt(line.runs.length - 1);
  axis.charts.push(new Dygraph(plot, chartRows(line, axis), {
    ...chartStyle(line, axis, colour),
    dateWindow: [...axis.range],
    drawCallback: chart => show(overlay, markElements(chart, marks)),
    highlightCallback: (event, place) => showAt(indexAt(place)),
    unhighlightCallback: () => showAt(line.runs.length - 1),
    zoomCallback(from, to) {
      if (this.isZoomed('x')) axis.zoom([from, to]);
      else axis.zoomToLast(Infinity);
    },
    pointClickCallback: (event, {xval}) => {
      const index = indexAt(xval);
      if (index > 0) {
        location.assign(pageUrl('compare', {old: line.runs[index - 1], new: line.runs[index]}));
      }
    },
  }));
}
