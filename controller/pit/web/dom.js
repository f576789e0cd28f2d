// Builds elements. A string child always becomes text, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  setChildren(element, ...children);
  return element;
}

/** Replaces the children. Lists are flattened; null, false and "" are left out. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function html(tag, className, ...children) {
  return fill(document.createElement(tag), className ? { class: className } : {}, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function placed(x, y, scale, ...children) {
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);
}

export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** Returns a function that shows `draw(data)` in `element`, and does nothing while the data stay the same. */
export function redrawing(element, draw) {
  let drawn;
  return (data) => {
    const key = JSON.stringify(data);
    if (key !== drawn) setChildren(element, draw(data));
    drawn = key;
  };
}
