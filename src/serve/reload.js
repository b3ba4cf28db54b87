// Polls, since a held connection for each tab would use up the six that a browser allows a host.
(() => {
  let { build, poll = "" } = document.currentScript?.dataset ?? {};
  const look = async () => {
    try {
      const now = document.hidden ? build : await (await fetch(poll)).text();
      // A page on which someone is typing catches up by itself.
      if (now !== build && dispatchEvent(new Event("katalog-built", { cancelable: true }))) {
        location.reload();
      }
      build = now;
    } catch {
      // The preview has stopped, and may start again.
    }
    setTimeout(look, 250);
  };
  setTimeout(look, 250);
})();
