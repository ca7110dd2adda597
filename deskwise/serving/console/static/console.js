"use strict";

// Before the first paint, so that a chosen theme doesn't flash.
const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ?? (systemDark.matches ? "dark" : "light")) === "dark";

function offerOtherTheme(button) {
  const name = () => (button.textContent = isDark() ? "Light theme" : "Dark theme");
  button.addEventListener("click", () => {
    localStorage.theme = root.dataset.theme = isDark() ? "light" : "dark";
    name();
  });
  systemDark.addEventListener("change", name);
  name();
}

// Replaces a part of the page with what the server renders for it, and keeps the keyboard's place.
async function keepLive(part) {
  let shown = null;
  for (;;) {
    if (!document.hidden) {
      const response = await fetch(part.dataset.live).catch(() => null);
      if (response?.status === 401) return location.reload();
      document.getElementById("stale").hidden = Boolean(response?.ok);
      const html = response?.ok ? await response.text().catch(() => shown) : shown;
      if (html !== shown) {
        const focused = part.contains(document.activeElement) ? document.activeElement : null;
        part.innerHTML = shown = html;
        const place = (element) => element.id || element.href;
        if (focused) [...part.querySelectorAll("a, button")].find((each) => place(each) === place(focused))?.focus();
      }
      if (part.querySelector("[data-settled]")) return;
    }
    await new Promise((done) => setTimeout(done, 1000 * (document.hidden ? 1 : part.dataset.seconds)));
  }
}

addEventListener("DOMContentLoaded", () => {
  offerOtherTheme(document.getElementById("theme"));
  document.querySelectorAll("[data-live]").forEach(keepLive);
});

addEventListener("keydown", (event) => {
  const search = document.querySelector("[data-search]");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
