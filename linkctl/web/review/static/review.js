// The pages work without this script. It adds the keys, and follows a run.

// On a keyboard for another script, such as Russian, a key counts as the one in its place on an English keyboard.
function keyOf(event) {
  if (/\p{Script=Latin}/u.test(event.key)) return event.key.toLowerCase();
  if (event.code === "Slash") return "/";
  return /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "").toLowerCase();
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input")) {
    const isDone = event.key === "Enter" && event.target.name === "reason" && !event.isComposing;
    if (event.key === "Escape" || isDone) event.target.blur();
    return;
  }
  // A held key must not answer pairs that nobody has seen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === keyOf(event));
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.select();
  else target.click();
});

// One answer to a page, however quick the fingers.
document.addEventListener("submit", (event) => {
  if (document.body.classList.contains("busy")) event.preventDefault();
  document.body.classList.add("busy");
});
window.addEventListener("pageshow", () => document.body.classList.remove("busy"));

// The pair on show stays when the run ends, so that a key never answers a different one.
async function followRun(strip) {
  const stopped = { running: false, failed: true, message: "linkctl review has stopped." };
  const run = await fetch(strip.dataset.source).then((response) => response.json()).catch(() => stopped);
  strip.querySelector("span").textContent = run.message;
  strip.classList.toggle("running", run.running);
  strip.classList.toggle("problem", run.failed);
  strip.querySelector("a").hidden = run.running || run.failed;
  document.getElementById("link").disabled = run.running;
  if (run.running) setTimeout(followRun, 700, strip);
}

const strip = document.querySelector("#run.running");
if (strip) followRun(strip);
