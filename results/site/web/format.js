// Figures, names and times as people read them. A missing figure is null or undefined.
'use strict';

const DAY_SECONDS = 86400;
const METRIC_TITLES = new Map([
  ['cpu', 'CPU time'], ['wall', 'Wall time'], ['memory', 'Peak memory'],
  ['instructions', 'Instructions'],
]);

function metricTitle(metric) {
  return METRIC_TITLES.get(metric) || metric;
}

function scaled(value, steps, digits) {
  const [size, unit] = steps.find(([from]) => Math.abs(value) >= from) || steps[steps.length - 1];
  const number = value / size;
  return (Math.abs(number) >= 10 ** digits ? number.toFixed(0) : number.toPrecision(digits)) + unit;
}

function formatValue(unit, value, digits = 3) {
  if (!Number.isFinite(value)) return '–';
  if (unit === 'rule') return value === 1 ? 'holds' : 'broken';
  if (value === 0) return '0';
  if (unit === 'seconds') return scaled(value, [[1, ' s'], [1e-3, ' ms']], digits);
  if (unit === 'bytes') return scaled(value, [[1e9, ' GB'], [1e6, ' MB'], [1e3, ' kB']], digits);
  if (value >= 1e7) return scaled(value, [[1e9, ' G'], [1e6, ' M']], digits + 1);
  return value.toLocaleString('en-US');
}

function formatRatio(ratio) {
  if (!Number.isFinite(ratio)) return '–';
  if (ratio >= 2) return `${ratio.toFixed(2)}×`;
  const percent = (Math.abs(ratio - 1) * 100).toFixed(1);
  return `${percent === '0.0' ? '' : ratio < 1 ? '−' : '+'}${percent}%`;
}

function formatInterval(low, high) {
  return Number.isFinite(low + high) ? `${formatRatio(low)} to ${formatRatio(high)}` : '';
}

function isHash(name) {
  return /^[0-9a-f]{40}$/.test(name);
}

function shortName(name) {
  return isHash(name) ? name.slice(0, 12) : name;
}

function formatDate(seconds) {
  return seconds ? new Date(seconds * 1000).toISOString().slice(0, 10) : '–';
}

function formatTime(seconds) {
  return `${formatDate(seconds)} ${new Date(seconds * 1000).toISOString().slice(11, 16)} UTC`;
}

function plural(count, noun) {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

function ageSeconds(seconds) {
  return Date.now() / 1000 - seconds;
}

function formatAge(seconds) {
  const hours = Math.floor(ageSeconds(seconds) / 3600);
  if (hours < 1) return 'within the hour';
  return `${hours < 48 ? plural(hours, 'hour') : plural(Math.floor(hours / 24), 'day')} ago`;
}

function shellWord(word) {
  return /^[\w+,./:=@%-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
}
