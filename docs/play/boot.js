// Starts the page, or says why it cannot. Not a module, since those do not load from a file.
{
  const notice = document.getElementById("loading");
  const [words, bar] = notice.children;
  const page = document.documentElement;

  const say = (state, text, share) => {
    notice.dataset.state = state;
    if (words.textContent !== text) words.textContent = text;
    bar.hidden = state !== "loading";
    bar.value = share ?? 0;
  };
  const fail = (error) => {
    page.classList.remove("playing");
    say("failed", `The simulation could not be loaded, so the pictures are still. Reload the page to try again. (${error.message})`);
  };

  if (location.protocol === "file:") {
    say("failed", "This page was opened as a file, where a browser will not run Python, so the pictures are still. To play, run ");
    const command = document.createElement("code");
    command.textContent = "python -m http.server -d build/site";
    words.append(command, " and open the address that it prints.");
  } else {
    page.classList.add("playing");
    say("loading", "Loading…");
    addEventListener("DOMContentLoaded", () => import("./main.js").then(({ start }) => start(say)).catch(fail));
  }
}
