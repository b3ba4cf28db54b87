/* global element, findOne, findAll, recall, remember */
/* exported startTabs */

/**
 * Turns panels that stand one under the other into tabs.
 * @param {HTMLElement} group
 * @param {number} groupNumber
 */
function startTabs(group, groupNumber) {
  const panels = findAll(group, ":scope > .tab");
  const tabs = panels.map((panel, number) => {
    const id = `k:tab-${groupNumber}-${number}`;
    panel.id = `${id}-panel`;
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", id);
    const title = findOne(panel, ".tab-title", HTMLElement).textContent ?? "";
    return element("button", { id, type: "button", role: "tab", "aria-controls": panel.id }, title);
  });

  /** @param {number} chosen */
  const show = (chosen) => {
    history.replaceState({ ...history.state, [`tabs-${groupNumber}`]: chosen }, "");
    tabs.forEach((tab, number) => {
      tab.setAttribute("aria-selected", String(number === chosen));
      tab.tabIndex = number === chosen ? 0 : -1;
      panels[number].hidden = number !== chosen;
    });
  };

  // Groups with one key show the tab of the same title, on this page and on the next.
  const { sync } = group.dataset;
  const synced = (/** @type {string | null} */ title) =>
    tabs.findIndex((tab) => tab.textContent === title);
  const choose = (/** @type {number} */ number) => {
    show(number);
    if (!sync) return;
    const [title, before] = [tabs[number].textContent ?? "", group.getBoundingClientRect().top];
    remember(`tabs-${sync}`, title);
    dispatchEvent(new CustomEvent(`tabs-${sync}`, { detail: title }));
    // A group further up may have changed its height.
    scrollBy({ top: group.getBoundingClientRect().top - before, behavior: "instant" });
  };
  addEventListener(`tabs-${sync}`, (event) => {
    const number = event instanceof CustomEvent ? synced(event.detail) : -1;
    if (number >= 0) show(number);
  });

  tabs.forEach((tab, number) => {
    tab.addEventListener("click", () => choose(number));
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowRight: number + 1, ArrowLeft: number - 1, Home: 0, End: -1 }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      const next = (step + tabs.length) % tabs.length;
      choose(next);
      tabs[next].focus();
    });
  });

  const revealTarget = () => {
    const target = document.getElementById(
      decodeURIComponent(location.hash.slice(1).replace(/%(?![\da-f]{2})/gi, "%25")),
    );
    const holder = panels.findIndex((panel) => panel.hidden && panel.contains(target));
    if (holder < 0) return;
    show(holder);
    target?.scrollIntoView();
  };

  group.prepend(element("div", { class: "tab-list", role: "tablist" }, ...tabs));
  // A reload keeps the state of its entry in the history.
  const kept = Number(history.state?.[`tabs-${groupNumber}`]);
  show(kept < tabs.length ? kept : Math.max(0, sync ? synced(recall(`tabs-${sync}`)) : 0));
  if (Number.isNaN(kept)) revealTarget();
  addEventListener("hashchange", revealTarget);
}
