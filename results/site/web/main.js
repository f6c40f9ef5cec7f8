// Shows the page that the address names: #/PAGE?PARAMETERS. A page is a function that returns its
// elements, or a promise of them, and may set its view's `title`, `onShown` and `onLeft`.

const PAGES = new Map([
  ['', frontPage], ['case', casePage], ['regression', regressionPage], ['compare', comparePage],
]);
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const main = document.querySelector('main');
let currentView = {};

function present(name, view, content) {
  show(main, content);
  document.title = view.title ? `${view.title} · ltowatch` : 'ltowatch';
  for (const link of document.querySelectorAll('nav a')) {
    link.classList.toggle('current', link.hash === `#/${name}`);
  }
  if (view.onShown) view.onShown();
  main.removeAttribute('aria-busy');
}

async function showPage() {
  const [, name, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)/s);
  const page = PAGES.get(name) || (() => notFound('page'));
  const view = {};
  if (currentView.onLeft) currentView.onLeft();
  currentView = view;
  main.setAttribute('aria-busy', true);
  let content;
  try {
    content = await page(new URLSearchParams(query), view);
  } catch (error) {
    console.error(error);
    content = h('div.empty', h('h1', 'This page cannot be shown'), h('p', error.message));
  }
  // The reader may have gone on while the data was fetched.
  if (currentView === view) present(name, view, content);
}

// Without `theme`, returns the one kept. Browsers may refuse storage to a page on disk.
function keptTheme(theme) {
  try {
    if (theme) localStorage.setItem('ltowatch-theme', theme);
    return localStorage.getItem('ltowatch-theme');
  } catch (refusal) {
    return theme;
  }
}

// Charts are painted, so the page is drawn again.
function setTheme(theme) {
  document.documentElement.dataset.theme = theme || (prefersDark.matches ? 'dark' : 'light');
  showPage();
}

document.getElementById('written').textContent = formatTime(overview.written);
document.getElementById('theme').addEventListener('click', () =>
  setTheme(keptTheme(document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark')));
prefersDark.addEventListener('change', () => setTheme(keptTheme()));
addEventListener('hashchange', () => showPage().then(() => scrollTo(0, 0)));
setTheme(keptTheme());
