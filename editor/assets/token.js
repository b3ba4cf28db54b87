// The address that katalog prints ends in the token of its run. Storage is kept apart for each port,
// which cookies are not.
{
  const take = () => {
    const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
    if (!token) return;
    localStorage.setItem("katalog-token", token);
    history.replaceState(null, "", location.pathname + location.search);
  };
  take();
  addEventListener("hashchange", take);
}
