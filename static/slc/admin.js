// What the product adds to Unfold's pages: keyboard access, a guard on double clicks, and Today's refresh.
"use strict";

document.addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "k") {
    event.preventDefault();
    document.getElementById("slc-search")?.select();
  } else if (["Enter", " "].includes(event.key) && event.target.matches("[data-clickable]")) {
    event.preventDefault();
    event.target.click();
  }
});

// Unfold copies a chosen file's name to the nearest text input. Beside a plain file input, that is another field.
document.addEventListener(
  "change",
  (event) => {
    if (event.target.matches(".slc-file")) event.stopPropagation();
  },
  { capture: true },
);

// A double click would run a command twice, and show only the second answer: a refusal, or another secret.
// The guard lapses, so that a request that was stopped can be sent again.
const SENDING_MS = 5000;
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".slc-command")) return;
  if (event.timeStamp - sentAt < SENDING_MS) event.preventDefault();
  else sentAt = event.timeStamp;
});

// Unfold opens the filters and the user's menu from elements that a keyboard cannot reach.
function reachByKeyboard() {
  const openers = "a[x-on\\:click^='filterOpen']:not([href]), div[x-on\\:click^='openUserLinks']";
  for (const opener of document.querySelectorAll(openers)) {
    Object.assign(opener, { tabIndex: 0, role: "button" });
    opener.dataset.clickable = "";
  }
  // An icon is a word in a special font, which a screen reader would say aloud, in English.
  for (const icon of document.querySelectorAll(".material-symbols-outlined")) {
    if (icon.parentElement.textContent.trim() !== icon.textContent.trim()) icon.ariaHidden = "true";
  }
}

function keepTodayFresh() {
  let loadedAt = performance.now();

  function countDown() {
    const elapsed = (performance.now() - loadedAt) / 1000;
    for (const countdown of document.querySelectorAll("[data-seconds]")) {
      const left = Math.max(0, Math.round(countdown.dataset.seconds - elapsed));
      const parts = [left / 3600, (left % 3600) / 60, left % 60];
      countdown.textContent = parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
    }
  }

  async function refresh() {
    if (document.hidden) return;
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(10000) }).catch(() => null);
    // The session has ended.
    if (answer?.redirected) return location.reload();
    const page = answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html");
    const fresh = page && page.getElementById("today");
    document.getElementById("slc-stale").hidden = Boolean(fresh);
    if (!fresh) return;
    const focused = document.activeElement.closest("#today a")?.href;
    document.getElementById("today").replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
    loadedAt = performance.now();
  }

  setInterval(countDown, 1000);
  setInterval(refresh, document.getElementById("today").dataset.refresh * 1000);
  document.addEventListener("visibilitychange", refresh);
}

document.addEventListener("DOMContentLoaded", () => {
  reachByKeyboard();
  if (document.getElementById("today")) keepTodayFresh();
});
