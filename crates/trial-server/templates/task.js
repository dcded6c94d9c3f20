// Sends a task's clicks without leaving the page, so that the participant keeps their place. The page works without it.
"use strict";

const page = () => document.getElementById("page");
const shield = () => page().querySelector(".shield");

// The shield (see style.css) stops a second tap. This gives the keyboard the same pause.
const isShielded = () => getComputedStyle(shield()).visibility === "visible";

function announce(selectors) {
  const texts = selectors.map((selector) => page().querySelector(selector)?.textContent);
  document.getElementById("announcer").textContent = texts.filter(Boolean).join(". ");
}

// The button that was pressed stays under the finger, and keeps the focus.
function replacePage(next, pressed) {
  const top = pressed.getBoundingClientRect().top;
  page().replaceWith(next);
  const button = [...next.querySelectorAll("button")].find((candidate) => candidate.value === pressed.value);
  if (button && !pressed.closest(".finish")) {
    window.scrollBy(0, button.getBoundingClientRect().top - top);
  }
  const focused = button && !button.disabled ? button : (button?.closest("tr") ?? next.querySelector("#offers, tbody tr"));
  focused.focus({ preventScroll: true });
  announce([".news", "h1", ".asked"]);
}

function showNotSaved(form) {
  const news = Object.assign(document.createElement("p"), { className: "news problem", textContent: form.dataset.notSaved });
  const finish = form.querySelector(".finish");
  finish.querySelector(".news")?.remove();
  finish.prepend(news);
  finish.classList.add("urgent");
  announce([".news"]);
}

async function send(form, pressed) {
  const body = new URLSearchParams(new FormData(form));
  body.set(pressed.name, pressed.value);
  const response = await fetch(form.action, { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
  const next = new DOMParser().parseFromString(await response.text(), "text/html");
  if (next.querySelector("form.task")) {
    document.title = next.title;
    history.replaceState(null, "", response.url);
    replacePage(next.getElementById("page"), pressed);
  } else {
    location.assign(response.url);
  }
}

const stopWaiting = () => shield().classList.remove("waiting");

document.addEventListener("submit", (event) => {
  if (!event.submitter) return;
  event.preventDefault();
  if (isShielded()) return;
  shield().classList.add("waiting");
  send(event.target, event.submitter).catch(() => {
    stopWaiting();
    showNotSaved(event.target);
  });
});

// Back may bring the page as it was left, in mid-wait.
window.addEventListener("pageshow", stopWaiting);

document.addEventListener("mousedown", (event) => {
  if (event.target.closest(".shield")) event.preventDefault();
});

// The arrow keys move to the nearest button that way, so that either kind of critique is a few keys from the other.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function nearestButton(from, [right, down]) {
  const start = from.getBoundingClientRect();
  let nearest = null;
  let least = Infinity;
  for (const button of page().querySelectorAll("button:enabled")) {
    const box = button.getBoundingClientRect();
    const x = box.left + box.width / 2 - (start.left + start.width / 2);
    const y = box.top + box.height / 2 - (start.top + start.height / 2);
    const along = x * right + y * down;
    const distance = along + 2 * Math.abs(x * down + y * right);
    if (along > 8 && distance < least) {
      nearest = button;
      least = distance;
    }
  }
  return nearest;
}

document.addEventListener("keydown", (event) => {
  if (!event.target.closest("form.task") || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  const next = event.key in ARROWS && nearestButton(event.target, ARROWS[event.key]);
  if (next) {
    event.preventDefault();
    next.focus();
  }
});
