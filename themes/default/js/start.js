/* global addCopyButton, addPermalink, addZoom, fetchTexts, findAll, followHeadings, isBeingRead,
   markWords, placeTree, startFilters, startLanguageSwitch, startSearch, startTabs, startThemeButton */

// The scripts of a theme are joined into one, since modules do not load from file://. Every page
// reads without them.
document.addEventListener("DOMContentLoaded", () => {
  if (isBeingRead()) return;
  findAll(document, ".theme-button").forEach(startThemeButton);
  findAll(document, ".languages").forEach(startLanguageSwitch);
  findAll(document, ".search").forEach(startSearch);
  findAll(document, ".filters").forEach(startFilters);
  findAll(document, ".tabs").forEach(startTabs);
  findAll(document, ".copyable, .code").forEach(addCopyButton);
  findAll(document, ".prose :is(h2, h3, h4)[id]").forEach(addPermalink);
  findAll(document, ".exact:has([data-fetched])").forEach(fetchTexts);
  findAll(document, ".tree").forEach(placeTree);
  findAll(document, ".toc").forEach(followHeadings);
  findAll(document, ".diagram > div").forEach(addZoom);
  markWords();
});
