// The pictures of a regression's page: probes, costs and threads. They read the JSON of
// results/bisection.h and results/explanation.h.

const COSTS_SHOWN = 10;
const PROBE_KINDS = {commit: 'measured', revert: 'suspects reverted', apply: 'suspects applied'};
const PHASE_COLOURS = new Map([
  ['frontend', 'phase-5'], ['link', 'phase-1'], ['LTO setup', 'phase-2'], ['optimise', 'phase-3'],
  ['codegen', 'phase-4'],
]);

function legend(items) {
  return h('div.legend', items.map(([kind, text]) => h('span', h(`i.${kind}`), text)));
}

// About `count` round numbers between the two.
function roundTicks(low, high, count) {
  const size = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = size * [1, 2, 5, 10].find(factor => (high - low) / (size * factor) <= count);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step);
}

function probeTitle(probe, commits) {
  const what = probe.kind === 'commit' ? '' : `${probe.kind} ${plural(probe.commits, 'commit')}: `;
  const result = probe.failure ||
    `${formatRatio(probe.ratio)} ${formatInterval(probe.low, probe.high)}`;
  const {subject = ''} = commits[probe.revision] || {};
  return `${what}${shortName(probe.revision || '')} ${subject}\n${result}`;
}

function probeElement(probe, commits, x, y) {
  const [left, title] = [x(probe.position), probeTitle(probe, commits)];
  if (!Number.isFinite(probe.ratio)) {
    return h('i.probe.unknown', {title, style: {left, top: '100%'}}, '✕');
  }
  return [
    Number.isFinite(probe.low + probe.high) &&
      h('i.whisker', {style: {left, top: y(probe.high), bottom: `calc(100% - ${y(probe.low)})`}}),
    h('i', {class: `probe ${probe.kind}`, title, style: {left, top: y(probe.ratio)}}),
  ];
}

// The level that the steps add up to, from the old end to the new. Releases also go down, which
// makes no step, so they have none.
function levelElements({steps, length}, x, y) {
  let [from, level] = [0, 1];
  return [...steps, {position: length, ratio: 1}].map(step => {
    const style = {left: x(from), right: `calc(100% - ${x(step.position)})`, top: y(level)};
    [from, level] = [step.position, level * step.ratio];
    return h('i.level', {style});
  });
}

function probesCard(bisection, culprit) {
  const {probes, steps, length, commits} = bisection;
  const ratios = [1, ...probes.flatMap(probe => [probe.ratio, probe.low, probe.high])]
    .filter(Number.isFinite);
  const margin = Math.max(Math.max(...ratios) - Math.min(...ratios), 0.02) * 0.15;
  const [low, high] = [Math.min(...ratios) - margin, Math.max(...ratios) + margin];
  const x = position => percentage(0.03 + 0.94 * position / (length || 1));
  const y = ratio => percentage(Math.min(Math.max((high - ratio) / (high - low), 0), 1));
  const kinds = Object.entries(PROBE_KINDS).filter(([kind]) => probes.some(p => p.kind === kind));
  if (probes.some(probe => probe.failure)) kinds.push(['unknown', 'not measurable']);
  const isBlamed = step => !culprit || step.revision === culprit.name;
  const range = isHash(bisection.new)
    ? `${plural(length, 'commit')}, of which ${bisection.relevant} can matter`
    : plural(length + 1, 'toolchain');
  return card('Probes along the range',
    legend(kinds.map(([kind, text]) => [`probe.${kind}`, text])),
    h('div.probes',
      roundTicks(low, high, 5).map(tick =>
        h('div.gridline', {style: {top: y(tick)}}, h('span', formatRatio(tick)))),
      steps.length > 0 && isHash(bisection.new) && levelElements(bisection, x, y),
      steps.map(step => h(`div.mark.${isBlamed(step) ? 'bad' : 'plain'}`,
        {style: {left: x(step.position)}},
        h('a', step.revision ? shortName(step.revision) : `one of ${step.candidates.length}`))),
      probes.map(probe => probeElement(probe, commits, x, y))),
    h('div.ends', revisionName(bisection.old),
      h('span.muted', `${range}; ${plural(probes.length, 'probe')}`), revisionName(bisection.new)),
    bisection.notes.map(note => h('p.note', note)));
}

// Differences grow to the right of a common zero, and to its left where a cost shrank.
function costsCard(title, costs, unit) {
  const endsOf = cost => [cost[`old_${unit}`], cost[unit]];
  const isDifference = costs.some(cost => `old_${unit}` in cost);
  const sizeOf = cost => cost.delta_seconds || (cost[unit] || 0) - (cost[`old_${unit}`] || 0);
  const ranked = [...costs].sort((a, b) => Math.abs(sizeOf(b)) - Math.abs(sizeOf(a)));
  const isVisible = cost => Math.abs(sizeOf(cost)) >= Math.abs(sizeOf(ranked[0])) / 100;
  const shown = ranked.slice(0, COSTS_SHOWN).filter((cost, i) => i < 4 || isVisible(cost))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const [low, high] = [Math.min(0, sizeOf(last(shown))), Math.max(0, sizeOf(shown[0]))];
  const share = size => percentage(size / (high - low || 1));
  const rows = shown.map(cost => {
    const size = sizeOf(cost);
    const tone = !isDifference ? 'accent' : !cost.clear ? 'plain' : size > 0 ? 'bad' : 'good';
    const sign = !isDifference || size === 0 ? '' : size > 0 ? '+' : '−';
    return h(`div.cost.${tone}`, {title: [cost.name, cost.function].filter(Boolean).join('\nin ')},
      h('span.name', cost.name, cost.serial && h('span.badge.warn', 'serial')),
      h('span.track', h('i.zero', {style: {left: share(-low)}}),
        h('i.bar', {style: {left: share(Math.min(size, 0) - low), width: share(Math.abs(size))}})),
      h('b', sign + formatValue(unit, Math.abs(size))),
      h('span.muted', isDifference && endsOf(cost).map(end => formatValue(unit, end)).join(' → ')));
  });
  const what = unit === 'bytes' ? 'Memory first touched' : 'Self time';
  return card(title, isDifference ? `${what}, new less old. Grey is no clear change.` : what,
    h('div.costs', rows));
}

// The times at which the main thread worked and no other did, as [start, end].
function serialSpans(timeline) {
  const edges = timeline.flatMap(({thread, start_seconds: start, end_seconds: end}) =>
    [[start, thread, 1], [end, thread, -1]]).sort((a, b) => a[0] - b[0]);
  const spans = [];
  let [onMain, others, before] = [0, 0, 0];
  for (const [time, thread, change] of edges) {
    if (time > before && onMain > 0 && others === 0) {
      if (spans.length && last(spans)[1] === before) last(spans)[1] = time;
      else spans.push([before, time]);
    }
    if (thread === 0) onMain += change;
    else others += change;
    before = time;
  }
  return spans;
}

function timelineSide(side, label, longest) {
  const place = (start, end) =>
    ({left: percentage(start / longest), width: percentage((end - start) / longest)});
  const threads = [...groupBy(side.timeline, stretch => stretch.thread)];
  const lanes = threads.map(([thread, stretches]) => h('div.lane',
    h('span', thread === 0 ? 'main' : `worker ${thread}`),
    stretches.map(({start_seconds: start, end_seconds: end, phase, name}) =>
      h(`i.${PHASE_COLOURS.get(phase) || 'phase-0'}`, {
        title: `${name} (${phase}), ${formatValue('seconds', end - start)}`,
        style: place(start, end),
      }, end - start > longest / 14 && name))));
  const serial = threads.length < 2 ? [] : serialSpans(side.timeline)
    .filter(([start, end]) => end - start > side.span_seconds / 20);
  return h('div.side',
    h('h3', label, h('code', [side.case, shortName(side.toolchain || '')].join(' ')),
      h('span.muted', formatValue('seconds', side.span_seconds),
        threads.length > 1 && `, ${formatValue('seconds', side.serial_seconds)} of it serial`)),
    h('div.lanes', serial.map(([start, end]) =>
      h('div.serial', {style: place(start, end)}, h('span', 'serial'))), lanes));
}

function timelineCard(explanation) {
  const sides = [[explanation.old, 'Old'], [explanation.new, 'New']]
    .filter(([side]) => side && side.timeline.length);
  if (!sides.length) return null;
  const stretches = sides.flatMap(([side]) => side.timeline);
  const longest = Math.max(...stretches.map(stretch => stretch.end_seconds), 1e-6);
  const phases = [...PHASE_COLOURS].filter(([phase]) => stretches.some(s => s.phase === phase));
  return card('Threads', legend(phases.map(([phase, colour]) => [colour, phase])),
    sides.map(([side, label]) => timelineSide(side, label, longest)),
    h('div.ruler', roundTicks(0, longest, 8).map(tick =>
      h('span', {style: {left: percentage(tick / longest)}}, valueLabel('seconds', tick)))));
}

function startupCard({unit, old_value: before, new_value: after, total_change: total, is_cause}) {
  if (!Number.isFinite(total)) return null;
  const formatChange = value => (value < 0 ? '−' : '+') + formatValue(unit, Math.abs(value));
  return card('Start-up', 'The cost of the tool with no input',
    h('p.startup', `Start-up ${is_cause ? 'explains' : 'is a part of'} the change of ` +
      `${formatChange(total)}: with no input, the tool takes ${formatChange(after - before)} ` +
      `(${formatValue(unit, before)} → ${formatValue(unit, after)}).`));
}

function explanationCards(explanation) {
  const costs = (kind, title, unit = 'seconds') =>
    (explanation[kind] || []).length > 0 && costsCard(title, explanation[kind], unit);
  return [
    startupCard(explanation.startup || {}),
    explanation.build_difference && h('p.note', explanation.build_difference),
    costs('memory', 'Memory by pass', 'bytes'),
    costs('passes', 'Passes'),
    timelineCard(explanation),
    costs('functions', 'Functions of the input'),
    costs('symbols', 'Symbols of the toolchain'),
    (explanation.notes || []).map(note => h('p.note', note)),
  ];
}
