// Signs in by an invitation's link, sends a team's forms, and counts down to the deadline.
"use strict";
{
  const signInByLink = () => {
    const form = document.getElementById("join");
    if (!form || location.hash.length < 2) return;
    form.elements.token.value = location.hash.slice(1);
    // The token must not stay in the address bar, or behind the back button.
    history.replaceState(null, "", location.pathname);
    form.submit();
  };

  const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

  // Resolves to what went wrong, or else to "". `fetch` could not tell how much has been sent.
  const post = (form, onProgress) =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("POST", `/api${form.getAttribute("action")}`);
      request.responseType = "json";
      request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      request.onerror = () => resolve("The server did not answer. See below whether it got this, or try again.");
      request.onload = () => {
        if (request.status < 300) return resolve("");
        const error = request.response?.error;
        resolve(error ? sentence(error) : `The server, or its proxy, answered with status ${request.status}.`);
      };
      const fields = new FormData(form);
      request.send(form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
    });

  const send = async (form) => {
    const [problem, button, progress] = [".problem", "button", "progress"].map((part) => form.querySelector(part));
    if (form.elements.file?.files[0].size > Number(form.dataset.most)) {
      problem.textContent = form.dataset.tooLarge;
      return;
    }
    problem.textContent = "";
    button.disabled = true;
    problem.textContent = await post(form, (share) => progress && Object.assign(progress, { hidden: false, value: share }));
    button.disabled = false;
    if (progress) progress.hidden = true;
    if (problem.textContent) return;
    if (form.elements.file) form.reset();
    document.dispatchEvent(new Event("arena:changed"));
  };

  document.addEventListener("submit", (event) => {
    if (!/^\/(submissions|challenges)/.test(event.target.getAttribute("action"))) return;
    event.preventDefault();
    send(event.target);
  });

  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      const area = event.target.closest?.(".drop");
      if (!area) return;
      event.preventDefault();
      area.classList.toggle("over", kind === "dragover");
      if (kind === "drop" && event.dataTransfer.files.length === 1) area.control.files = event.dataTransfer.files;
    });
  }

  const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const timeLeft = (seconds) => {
    const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
    return new Intl.RelativeTimeFormat("en").format(Math.floor(seconds / size), unit);
  };

  const countDown = () => {
    for (const element of document.querySelectorAll("[data-until]")) {
      const deadline = new Date(element.dataset.until);
      const seconds = (deadline - Date.now()) / 1000;
      element.textContent = seconds > 0 ? `(${timeLeft(seconds)})` : "";
      element.parentElement.title = `Your time: ${deadline.toLocaleString()}`;
    }
  };

  // The table is the same for everyone, so the team's own row is marked here.
  const markOwnRow = () => {
    const own = document.querySelector("[data-own]")?.dataset.own;
    for (const row of document.querySelectorAll("tr[data-bot]")) row.classList.toggle("yours", row.dataset.bot === own);
  };

  for (const update of [countDown, markOwnRow]) {
    update();
    document.addEventListener("arena:updated", update);
  }
  setInterval(countDown, 1000);
  signInByLink();
  addEventListener("hashchange", signInByLink);
}
