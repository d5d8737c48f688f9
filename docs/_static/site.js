// Small comforts. Without them, a figure opens as a file, and all the claims are shown.

function enlargeFigures() {
  const viewer = document.createElement("dialog");
  const picture = document.createElement("img");
  const close = Object.assign(document.createElement("button"), { textContent: "Close" });
  viewer.className = "viewer";
  viewer.append(close, picture);
  viewer.addEventListener("click", () => viewer.close());
  document.body.append(viewer);
  for (const link of document.querySelectorAll("a.enlarge")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      Object.assign(picture, { src: link.href, alt: link.querySelector("img").alt });
      viewer.showModal();
      viewer.scrollTo(0, 0);
    });
  }
}

function unfoldCode(button) {
  let open = false;
  button.hidden = false;
  button.addEventListener("click", () => {
    open = !open;
    for (const cell of document.querySelectorAll(".cell > details")) cell.open = open;
    button.textContent = open ? "Hide all code" : "Show all code";
  });
}

function narrowClaims(form) {
  const menus = [...form.querySelectorAll("select")];
  const claims = [...document.querySelectorAll(".claims > li")];
  const wanted = new URLSearchParams(location.search);
  const narrow = () => {
    for (const claim of claims) {
      claim.hidden = menus.some(({ name, value }) => value && claim.dataset[name] !== value);
    }
    const shown = claims.filter((claim) => !claim.hidden).length;
    form.querySelector("output").value = `${shown} of ${claims.length} claims`;
  };
  for (const menu of menus) {
    const asked = [...menu.options].findIndex(({ value }) => value === wanted.get(menu.name));
    menu.selectedIndex = Math.max(asked, 0);
  }
  form.addEventListener("change", narrow);
  form.hidden = false;
  narrow();
}

document.addEventListener("DOMContentLoaded", () => {
  enlargeFigures();
  document.querySelectorAll("button.unfold").forEach(unfoldCode);
  document.querySelectorAll("form.narrow").forEach(narrowClaims);
});
