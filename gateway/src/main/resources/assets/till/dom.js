export const byId = (id) => document.getElementById(id);

/** A new element. Strings among the children become text, never markup. */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Leaves text that is already right alone, so that a screen reader does not say it again. */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
