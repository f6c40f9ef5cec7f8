// Small parts that several pages share.

const TONES = new Map([
  ['regressed', 'bad'], ['failed', 'bad'], ['bisected', 'bad'], ['open', 'warn'],
  ['improved', 'good'], ['fixed', 'good'],
]);

function toneOf(word) {
  return TONES.get(word) || 'plain';
}

function badge(word) {
  return h(`span.badge.${toneOf(word)}`, word);
}

function card(title, hint, ...children) {
  return h('section.card', h('div.card-head', h('h2', title), hint && h('div.hint', hint)),
    children);
}

// A heading that starts with '>' aligns its column to the right.
function table(headings, rows) {
  const side = column => (headings[column].startsWith('>') ? 'right' : '');
  return h('div.scroll', h('table',
    h('thead', h('tr', headings.map((text, i) => h(`th.${side(i)}`, text.replace(/^>/, ''))))),
    h('tbody', rows.map(cells => h('tr', cells.map((cell, i) => h(`td.${side(i)}`, [cell])))))));
}

// `choices` are [value, text].
function switcher(choices, chosen, choose) {
  const buttons = choices.map(([value, text]) => h('button', {
    type: 'button',
    'aria-pressed': String(value === chosen),
    onclick: event => {
      buttons.forEach(button => button.setAttribute('aria-pressed', button === event.target));
      choose(value);
    },
  }, text));
  return h('div.switcher', buttons);
}

function copyable(text, name) {
  const block = h('pre', text);
  const copy = async event => {
    const button = event.target;
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = 'Copied';
    } catch (refusal) {
      // A page served over plain http has no clipboard.
      button.textContent = 'Press Ctrl-C';
    }
  };
  return h('div.copyable', block,
    h('button', {type: 'button', 'aria-label': `Copy the ${name}`, onclick: copy}, 'Copy'));
}

function revisionName(name) {
  const code = h('code', {title: name}, shortName(name));
  if (!overview.commit_url || !isHash(name)) return code;
  return h('a', {href: `${overview.commit_url.replace(/\/$/, '')}/${name}`}, code);
}

function caseLink(branch, name, ...children) {
  return h('a', {href: pageUrl('case', {branch, name})}, children.length ? children : name);
}

// A build record has no case.
function regressionCase({kind, branch, case: name}) {
  return kind === 'build' ? name : caseLink(branch, name);
}

// A failure or a build record has an outcome in place of a metric.
function regressionMetric({outcome, metric}) {
  return outcome ? 'Outcome' : metricTitle(metric);
}

function regressionUrl(regression) {
  return pageUrl('regression', {id: regression.id});
}

function regressionSize(regression) {
  if (regression.outcome) return regression.outcome;
  if (regression.unit === 'rule') return 'broken';
  if (!Number.isFinite(regression.ratio)) return 'fails';
  return `${regression.is_at_least ? '≥ ' : ''}${formatRatio(regression.ratio)}`;
}

// Its cause in a line, as far as that is known.
function regressionTitle({culprit, kind, versus, limit, candidates, state, good, bad}) {
  if (culprit) return culprit.subject || `Came with ${shortName(culprit.name)}`;
  if (kind === 'budget') return `Over its budget of ${limit}× ${versus}`;
  if (candidates.length) return `One of ${plural(candidates.length, 'commit')}`;
  const range = `between ${shortName(good.name)} and ${shortName(bad.name)}`;
  if (kind === 'creep' || state === 'bisected') return `Crept in ${range}`;
  return `${state === 'open' ? 'Not yet bisected' : 'Somewhere'}, ${range}`;
}

function regressionsTable(regressions) {
  return table(['', 'Cause', 'Case', 'Metric', '>Change', 'Since', 'State'],
    regressions.map(regression => [
      h('span.muted', `#${regression.id}`),
      h('a.cause', {href: regressionUrl(regression)}, regressionTitle(regression)),
      regressionCase(regression), regressionMetric(regression),
      regressionSize(regression), formatDate(regression.opened), badge(regression.state),
    ]));
}

function notFound(what) {
  return h('div.empty', h('h1', `No such ${what}`), h('a', {href: '#/'}, 'Back to the overview'));
}
