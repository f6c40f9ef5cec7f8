// A regression's page: who, how much, the evidence, and the report to copy.

const CANDIDATES_SHOWN = 50;

function fact(title, value, detail) {
  return h('div.fact', h('span.muted', title), h('b', [value]), h('span.muted', [detail]));
}

function stateDetail(regression) {
  const {state, fix, closed, accepted_by: person, bisected, attempts} = regression;
  if (regression.is_off_branch) return 'its cause is no longer on the branch';
  if (state === 'fixed' && fix) return ['by ', revisionName(fix.name), ` ${fix.subject || ''}`];
  if (state === 'accepted' && person) return `by ${person} on ${formatDate(closed)}`;
  if (closed || bisected) return `on ${formatDate(closed || bisected)}`;
  return attempts > 0 && `no answer after ${plural(attempts, 'attempt')}`;
}

function regressionFacts(regression) {
  const {unit, good, bad, opened} = regression;
  return h('section.card.fact-row',
    fact(regressionMetric(regression),
      h(`span.tinted.${isStanding(regression) ? 'bad' : 'plain'}`, regressionSize(regression)),
      formatInterval(regression.low, regression.high)),
    fact('Typical figure', `${formatValue(unit, regression.old_value)} → ` +
      formatValue(unit, regression.new_value), regressionCase(regression)),
    fact('Since', formatDate(opened),
      [good && [revisionName(good.name), ' → '], revisionName(bad.name)]),
    fact('State', regression.state, stateDetail(regression)));
}

function commitsCard(title, hint, names, commits) {
  if (!names.length) return null;
  const rows = names.slice(0, CANDIDATES_SHOWN).map(name => {
    const {subject, author} = commits[name] || {};
    return [revisionName(name), h('span.cause', subject), author];
  });
  const more = names.length - rows.length;
  return card(title, hint, table(['Commit', 'Subject', 'Author'], rows),
    more > 0 && h('p.note', `And ${more} more, which ltowatch report --json lists.`));
}

function commitCards({culprit, candidates}, bisection) {
  const {steps = [], commits = {}} = bisection || {};
  const {requires = []} = steps.find(step => culprit && step.revision === culprit.name) || {};
  return [
    !culprit && commitsCard('Candidates', 'These could not be told apart', candidates, commits),
    commitsCard('Requires', 'Without these it does no harm', requires, commits),
  ];
}

async function regressionPage(parameters, view) {
  const regression = overview.regressions.find(({id}) => String(id) === parameters.get('id'));
  if (!regression) return notFound('regression');
  const {bisection, explanation, report} = await fetchData(regression);
  const {culprit, id} = regression;
  const related = overview.regressions.filter(other =>
    other !== regression && causeOf(other) === causeOf(regression));
  view.title = `#${id} ${regression.case}`;
  return [
    h('div.page-head', h('div',
      h('p.facts', badge(regression.state), h('span', `Regression #${id} on ${regression.branch}`)),
      h('h1', regressionTitle(regression)),
      culprit && isHash(culprit.name) && h('p.facts', h('span', revisionName(culprit.name)),
        culprit.author && h('span', 'by ', h('b', culprit.author))),
      regression.where && h('p.where', regression.where),
      regression.reason && h('p.where', `Accepted because: ${regression.reason}`))),
    regressionFacts(regression),
    bisection && probesCard(bisection, culprit),
    commitCards(regression, bisection),
    explanation && explanationCards(explanation),
    related.length > 0 && card('With the same cause', null, regressionsTable(related)),
    regression.command && card('Reproduce', null, copyable(regression.command, 'command')),
    report && card('Report', 'Markdown, ready for an issue', copyable(report, 'report')),
  ];
}
