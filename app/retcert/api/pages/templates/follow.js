// Brings the parts marked data-live up to date in place, which keeps the scroll position and focus.
async function follow() {
  try {
    const answer = await fetch(location.origin + location.pathname + location.search);
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const update = fresh.getElementById(part.id);
      if (update) part.replaceWith(update);
      else if (answer.status < 500) part.removeAttribute("data-live");
    }
  } catch {
    // The service is away. The next look may find it back.
  }
  if (document.querySelector("[data-live]")) setTimeout(follow, 2000);
}
setTimeout(follow, 2000);
