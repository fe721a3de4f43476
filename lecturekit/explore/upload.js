// The button of upload.py.

const PIECE = 1_000_000; // bytes, well under the 10 MB that Jupyter allows a message

async function send(model, file) {
  const content = await file.slice(0, model.get("most_bytes")).arrayBuffer();
  let start = 0;
  do {
    const end = start + PIECE;
    const message = { name: file.name, first: start === 0, last: end >= content.byteLength };
    model.send(message, undefined, [content.slice(start, end)]);
    start = end;
  } while (start < content.byteLength);
}

function render({ model, el }) {
  const chooser = document.createElement("input");
  chooser.type = "file";
  chooser.style.display = "none";
  const button = document.createElement("button");
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.textContent = "Upload a file";
  button.style.marginRight = "0.75em";
  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    await send(model, chooser.files[0]);
    chooser.value = ""; // so that the same file can be chosen again, once it is corrected
  });
  el.append(button, chooser);
}

export default { render };
