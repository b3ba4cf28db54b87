/* exported findOne, findAll, element, remember, recall, loadData, reloadData */

/**
 * The element that a template must provide.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function findOne(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the template lacks ${selector}`);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function findAll(parent, selector) {
  return [...parent.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Strings become text nodes, so users' text is never read as markup.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} key
 * @param {string} value
 */
function remember(key, value) {
  try {
    localStorage.setItem(`katalog-${key}`, value);
  } catch {
    // The browser forbids storage: the choice lasts for this page.
  }
}

/**
 * @param {string} key
 * @returns {string | null}
 */
function recall(key) {
  try {
    return localStorage.getItem(`katalog-${key}`);
  } catch {
    // The browser forbids storage, so nothing was chosen elsewhere.
    return null;
  }
}

/** @type {Map<string, Promise<unknown>>} */
const loadedData = new Map();

/**
 * Loads `<language>/data/<name>.js` once for each page. A server is always asked whether the file
 * has changed, as a browser may otherwise keep that of an earlier build for days.
 * @param {string} name
 * @returns {Promise<unknown>}
 */
function loadData(name) {
  const address = `${document.body.dataset.home}data/${name}.js`;
  const loading =
    loadedData.get(name) ?? (location.protocol === "file:" ? runData(address) : fetchData(address));
  loadedData.set(name, loading);
  loading.catch(() => loadedData.delete(name));
  return loading;
}

/**
 * Loads a file again. If it has changed, the site was deployed anew, and all other data is dropped.
 * @param {string} name
 * @returns {Promise<boolean>} Whether it has changed.
 */
async function reloadData(name) {
  const before = await loadData(name);
  loadedData.delete(name);
  const hasChanged = JSON.stringify(await loadData(name)) !== JSON.stringify(before);
  if (hasChanged) loadedData.clear();
  return hasChanged;
}

/**
 * @param {string} address
 * @returns {Promise<unknown>}
 */
async function fetchData(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`cannot load ${address}`);
  const script = await response.text();
  return JSON.parse(script.slice(script.indexOf("=") + 1));
}

/**
 * `fetch` fails on `file://`, so the file is a script that leaves its value on its own element.
 * @param {string} address
 * @returns {Promise<unknown>}
 */
function runData(address) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: address, charset: "utf-8" });
    script.addEventListener("load", () => resolve(Reflect.get(script, "data")));
    script.addEventListener("error", () => reject(new Error(`cannot load ${address}`)));
    document.head.append(script);
  });
}
