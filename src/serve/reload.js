// Polls, since a held connection for each tab would use up the six that a browser allows a host.
(() => {
  const { build, poll = "" } = document.currentScript?.dataset ?? {};
  const look = async () => {
    try {
      if (!document.hidden && (await (await fetch(poll)).text()) !== build) {
        location.reload();
      }
    } catch {
      // The preview has stopped, and may start again.
    }
    setTimeout(look, 250);
  };
  setTimeout(look, 250);
})();
