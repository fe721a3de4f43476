// A lesson opens with its outputs, so it looks as if it had been run. But a new kernel knows none
// of its names. This marks the error that follows, and custom.css says what to do.
new MutationObserver(() => {
  for (const output of document.querySelectorAll(".jp-OutputArea-output:not(.lk-forgotten)"))
    if (/NameError.*is not defined/.test(output.textContent)) output.classList.add("lk-forgotten");
}).observe(document.body, { childList: true, subtree: true });
