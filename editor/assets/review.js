// The page that sends the changes for review.

import { find, request, whileBusy } from "./api.js";
import { show } from "./controls.js";

export function startReview() {
  const form = /** @type {HTMLFormElement} */ (find("form.review"));
  const chosen = () => new FormData(form).getAll("path");
  let latest = 0;

  /** @param {unknown[] | null} paths */
  const load = async (paths) => {
    const own = ++latest;
    const outcome = await request("report", { paths });
    if (own !== latest || !("html" in outcome)) return;
    const focus = document.activeElement?.id ?? "";
    find(".report").innerHTML = outcome.html;
    find(".report").classList.toggle("notice", outcome.outcome !== "shown");
    find(".sending").hidden = !form.querySelector('[name="seen"]');
    document.getElementById(focus)?.focus();
  };

  find(".report").addEventListener("change", () => load(chosen()));
  // A report that changed by itself could be sent unread.
  addEventListener("katalog-built", (event) => event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(event.submitter ?? form, async () => {
      const { seen, sentence } = Object.fromEntries(new FormData(form));
      const outcome = await request("send", { paths: chosen(), seen, sentence });
      if (outcome.outcome !== "shown") {
        show(outcome);
        return outcome.outcome === "refused" ? load(chosen()) : undefined;
      }
      find(".sent").innerHTML = outcome.html;
      find(".sent").focus();
      form.hidden = true;
    });
  });
  load(null);
  request("drafts", {}).then(
    (it) => it.outcome === "shown" && (find(".drafts").innerHTML = it.html),
  );
}
