// Gradio runs this for each panel, with the panel's `element` and a `trigger` for its events.

element.addEventListener("click", (event) => {
  // Gradio reuses elements, so an editor could still hold what was typed for another query.
  const editor = event.target.closest(".own:not([open])")?.querySelector("textarea");
  if (editor) editor.value = editor.defaultValue;

  const button = event.target.closest("button[data-act]");
  if (!button) return;
  if (button.dataset.act === "upload") return element.querySelector("input").click();
  const sql = button.closest(".own")?.querySelector("textarea").value;
  trigger(button.dataset.act === "inspect" ? "select" : "submit", { ...button.dataset, sql });
});

element.addEventListener("toggle", (event) => {
  if (event.target.open) event.target.scrollIntoView({ block: "nearest" });
}, true);

element.addEventListener("change", async (event) => {
  const file = event.target.files?.[0];
  if (!file) return;
  const address = new URL(`upload?name=${encodeURIComponent(file.name)}`, location.origin);
  const refusal = await fetch(address, { method: "PUT", body: file }).then(
    (response) => response.text(),
    () => "The upload failed. The file may be too large.",
  );
  event.target.value = "";
  trigger("submit", { value: refusal });
});

// Follow a new message from its start, but stay in place when an old one changes.
const conversation = element.closest("#conversation");
if (conversation) {
  let seen = 0;
  new MutationObserver(() => {
    const messages = element.querySelectorAll(".question, .problem");
    const last = messages[messages.length - 1];
    const mark = last?.dataset.id;
    if (last && (!mark || mark !== seen)) {
      const top = last.getBoundingClientRect().top - conversation.getBoundingClientRect().top;
      conversation.scrollTop += top - 8;
    }
    seen = mark;
  }).observe(element, { childList: true, subtree: true, characterData: true });
}
