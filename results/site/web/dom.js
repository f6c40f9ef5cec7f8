// Elements are made here and nowhere else, so that subjects, symbols and paths are always text.

function fill(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (value == null || value === false) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return element;
}

// h('a.chip.bad', {href}, ...children). The properties may be left out. Children are elements,
// text, or arrays of them; null, undefined and false are passed over.
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const hasProperties = rest[0] != null && rest[0].constructor === Object;
  return fill(element, hasProperties ? rest.shift() : {}, rest);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function show(element, ...children) {
  element.textContent = '';
  fill(element, {}, children);
}

// For dygraphs, which takes its axis labels as markup.
function escapeMarkup(text) {
  return text.replace(/[&<>]/g, character => `&#${character.charCodeAt(0)};`);
}

function percentage(fraction) {
  return `${(fraction * 100).toFixed(3)}%`;
}

function pageUrl(page, parameters) {
  return `#/${page}?${new URLSearchParams(parameters)}`;
}

function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
