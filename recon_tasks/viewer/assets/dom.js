// Make elements. Text only ever becomes a text node, so nothing in analysed code is read as HTML.

/** `element("a.card", { href }, "text", child)`. A child or attribute that is false is skipped. */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

export function shape(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(made, classes, attributes, children);
}

function fill(made, classes, attributes, children) {
  if (classes.length) made.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value || value === 0) made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

export function byId(id) {
  return document.getElementById(id);
}
