// Gradio runs this for each panel, with its `element`, its `props`, `watch` and `trigger`.
// The server draws all HTML. This file puts it in place, and sends back what is clicked and typed.

const root = element.parentNode.appendChild(document.createElement("div"));
const isNarrow = matchMedia("(max-width: 55rem)");
const seen = {};
let opener = null;
let drawnAt = 0;

watch("value", draw);
draw();

function draw() {
  const fresh = document.createElement("template");
  fresh.innerHTML = props.value ?? "";
  const date = Number(fresh.content.firstChild?.nodeValue);
  if (!(date >= drawnAt)) return;
  drawnAt = date;
  for (const time of fresh.content.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  }
  for (const fold of fresh.content.querySelectorAll(".folds-when-narrow")) fold.open = !isNarrow.matches;
  const focused = root.contains(document.activeElement) && document.activeElement;
  const holder = focused && focused.closest("[tabindex='-1']")?.id;
  morph(root, fresh.content);
  if (focused && !focused.isConnected) {
    // So that the keyboard does not start again from the top of the page.
    const near = document.getElementById(focused.id) ?? document.getElementById(holder);
    near?.focus({ preventScroll: true });
  }
  follow();
}

// Changes only what differs, so that typed text, open folds, the focus and the preview stay.
function morph(old, fresh) {
  const ids = new Set([...fresh.children].map((child) => child.id));
  const byId = new Map();
  for (const child of [...old.children].filter((child) => child.id)) {
    if (ids.has(child.id)) byId.set(child.id, child);
    else child.remove();
  }
  let at = old.firstChild;
  const drop = () => { const next = at.nextSibling; at.remove(); at = next; };
  for (const node of [...fresh.childNodes]) {
    let match = byId.get(node.id);
    if (match) while (at !== match && !at.id) drop();
    else if (!node.id && at && !at.id && at.nodeName === node.nodeName) match = at;
    if (match && match === at) at = at.nextSibling;
    else old.insertBefore(match ?? node, at);
    if (match) update(match, node);
  }
  while (at) drop();
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morph(old, fresh);
}

// Does what the HTML's `data-*` ask for, each time that their value is new.
function follow() {
  const whenNew = (name, act) => {
    const found = root.querySelector(`[data-${name}]`);
    const value = found?.dataset[name];
    if (value && value !== seen[name]) act(found, value);
    seen[name] = value;
  };
  whenNew("address", (_, address) => history.replaceState(null, "", `?${address}`));
  whenNew("language", (_, language) => { document.documentElement.lang = language; });
  whenNew("restore", (box, text) => { box.value ||= text; });
  whenNew("reveal", reveal);
  whenNew("focus", (target) => {
    // On a phone, a text box with the focus brings up a keyboard that hides the page.
    if (!(isNarrow.matches && target.matches("textarea"))) target.focus({ preventScroll: true });
  });
  if (opener && !root.querySelector("[data-escape]") && seen.wasOpen) opener.focus();
  seen.wasOpen = Boolean(root.querySelector("[data-escape]"));
  for (const frame of root.querySelectorAll("iframe")) {
    // Later, since the first drawing comes before this file's constants are set.
    setTimeout(() => { wire(frame); markSelected(frame); });
  }
}

function reveal(target) {
  const scroller = target.closest("#conversation");
  if (scroller) {
    scroller.scrollTop += target.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  } else if (isNarrow.matches) {
    target.scrollIntoView();
  }
}

function send(data, form) {
  trigger("submit", { ...(form && Object.fromEntries(new FormData(form))), ...data });
}

// Gradio closes its stream of answers when nothing is pending. An event that is sent just then is
// run, but its answer waits for the stream that the next event opens. So an empty one follows.
const PATIENCE_MS = 1500;

function watchForLostAnswers() {
  let [sent, nudge, timer] = [0, 0, null];
  const check = () => {
    if (sent <= nudge || sent <= Number(root.querySelector("[data-heard]")?.dataset.heard)) return;
    nudge = sent + 1;
    send({});
  };
  new PerformanceObserver((requests) => {
    const events = requests.getEntries().filter(({ name }) => name.includes("/queue/join"));
    if (!events.length) return;
    sent += events.length;
    clearTimeout(timer);
    timer = setTimeout(check, PATIENCE_MS);
  }).observe({ type: "resource", buffered: true });
}

if (element.closest("#header")) watchForLostAnswers();

root.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  // The second click of a double click would hit whatever the first one brought.
  if (event.detail > 1 && !button.matches("[type=button]")) return event.preventDefault();
  if ("pickFile" in button.dataset) return root.querySelector("input[type=file]").click();
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return event.preventDefault();
  if (!button.dataset.act || (button.form && button.type === "submit")) return;
  if (button.dataset.act === "reports.select" && button.dataset.on) opener = button;
  if (isNarrow.matches) button.closest(".folds-when-narrow")?.removeAttribute("open");
  send(button.dataset);
});

root.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  send({ ...form.dataset, ...event.submitter?.dataset }, form);
  if ("clears" in form.dataset) form.reset();
  if ("folds" in form.dataset) {
    // Left open, the form would be sent again by the next Enter.
    const fold = form.closest("details");
    fold.open = false;
    fold.querySelector("summary").focus();
  }
});

root.addEventListener("keydown", (event) => {
  if (event.key === "Escape") root.querySelector("[data-escape]")?.click();
  // While an input method is at work, Enter picks its characters.
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
  if (sends && event.target.matches("textarea")) {
    if (!("enterSends" in event.target.dataset || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

root.addEventListener("change", async ({ target }) => {
  const file = target.files?.[0];
  if (!file) {
    if (target.form?.dataset.changes) send({ act: target.form.dataset.changes }, target.form);
    return;
  }
  const address = new URL(`upload?name=${encodeURIComponent(file.name)}`, location.origin);
  const refusal = await fetch(address, { method: "PUT", body: file }).then(
    (response) => response.text(),
    () => target.dataset.failure,
  );
  target.value = "";
  send({ act: target.dataset.act, refusal });
});

// The preview runs no script of its own. Each of its figures links to `#source-<key>`.
const SOURCE = "#source-";

const LOOK_AGAIN_MS = 50;
const wired = new WeakSet();

// A click on a link in a preview that is still loading can cancel its `load` event, so we look.
function wire(frame) {
  const page = frame.contentDocument;
  if (!frame.isConnected || !page) return;
  if (page.URL === "about:blank" || page.readyState === "loading") {
    setTimeout(wire, LOOK_AGAIN_MS, frame);
    return;
  }
  if (wired.has(page)) return;
  wired.add(page);
  const select = (address) => {
    if (address?.startsWith(SOURCE)) send({ act: frame.dataset.act, on: address.slice(SOURCE.length) });
  };
  page.addEventListener("click", (event) => {
    event.preventDefault();
    opener = event.target.closest("a") ?? event.target.closest("figure")?.querySelector("a.more");
    select(opener?.getAttribute("href"));
  });
  // A figure that was clicked before now has opened its own panel, or is about to.
  const followHash = () => {
    const { location: place } = frame.contentWindow;
    if (!place.hash.startsWith(SOURCE)) return;
    select(place.hash);
    place.hash = "#-";
  };
  frame.contentWindow.addEventListener("hashchange", followHash);
  followHash();
  const first = markSelected(frame);
  if (first) frame.contentWindow.scrollBy(0, first.getBoundingClientRect().top - frame.clientHeight / 3);
}

root.addEventListener("load", ({ target }) => target.matches("iframe") && wire(target), true);

function markSelected(frame) {
  const links = [...(frame.contentDocument?.querySelectorAll(`a[href^="${SOURCE}"]`) ?? [])];
  const isSelected = (link) => link.getAttribute("href") === SOURCE + frame.dataset.selected;
  for (const link of links) {
    const shown = link.matches(".more") ? link.closest("figure, p") ?? link : link;
    shown.style.boxShadow = isSelected(link) ? "0 0 0 2px #2563eb" : "";
  }
  return links.find(isSelected);
}
