// What results/site/site.c wrote: the overview in the page, and the files that are fetched later.

const overview = JSON.parse(document.getElementById('overview').textContent);
const runsById = new Map(overview.runs.map(run => [run.id, run]));
const runsByBranch = groupBy(overview.runs, run => run.branch);
const fetched = new Map();

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function last(items) {
  return items[items.length - 1];
}

function byStart(a, b) {
  return a.started - b.started || a.id - b.id;
}

// In commit order.
function measuredRuns(branch) {
  return (runsByBranch.get(branch) || []).filter(run => run.outcome === 'measured');
}

// The bot's branch, where there is a bot.
function defaultBranch() {
  const rank = run => Number(run.is_night) + Number(run.is_night && run.branch !== 'releases');
  const newest = last([...overview.runs].sort((a, b) => rank(a) - rank(b) || byStart(a, b)));
  return newest && newest.branch;
}

function isStanding(regression) {
  return regression.state === 'open' || regression.state === 'bisected';
}

// The data of a case or a regression of the overview.
function fetchData({file}) {
  if (!fetched.has(file)) {
    fetched.set(file, new Promise((resolve, reject) => document.head.append(h('script', {
      src: `ltowatch/${file}?${overview.written}`,
      onload: event => resolve(event.target.data),
      onerror: () => reject(new Error(`ltowatch/${file} is missing. Write the site again.`)),
    }))));
  }
  return fetched.get(file);
}

// One figure of a line, with the workload's version and the anchor that it was taken under.
function dotAt(line, index) {
  const era = last(line.eras.filter(({first}) => first <= index));
  const value = line.values[index];
  return {
    run: runsById.get(line.runs[index]),
    value,
    low: line.paired ? line.lows[index] : null,
    high: line.paired ? line.highs[index] : null,
    ratio: value === null ? NaN : value / era.anchor_value,
    era,
  };
}

// The ratio that counts as a change.
function limitOf(metric) {
  return 1 + overview.thresholds[metric];
}

// 'regressed' or 'improved' only where the whole interval is past the metric's threshold.
function judge(metric, low, high) {
  const limit = limitOf(metric);
  if (low > limit) return 'regressed';
  if (high < 1 / limit) return 'improved';
  return high <= limit && low >= 1 / limit ? 'unchanged' : 'inconclusive';
}
