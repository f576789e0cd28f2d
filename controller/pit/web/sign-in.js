import { request } from "./core/api.js";

const form = document.querySelector("form");

async function signIn(credentials) {
  try {
    await request("POST", "api/session", credentials);
    location.replace("./");
  } catch (error) {
    form.querySelector(".problem").textContent = error.message;
    form.elements.password.value = "";
    throw error;
  }
}

/** A link is tried first. If it is spent, the session that it began may still stand. */
async function arrive() {
  const link = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  const resume = () => request("GET", "api/session").then(() => location.replace("./"));
  try {
    await (link ? signIn({ link }).catch(resume) : resume());
  } catch (error) {
    document.querySelector("#no-staff").hidden = !error.answer?.no_staff;
    form.hidden = false;
    form.elements.name.focus();
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(Object.fromEntries(new FormData(form))).catch(() => form.elements.password.focus());
});
addEventListener("hashchange", arrive);
arrive();
