// The gallery: the demos by subject, in the order that the build has listed them.

const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const addressOf = (name) => `workbench.html#scene=${encodeURIComponent(name)}`;

const demos = await (await fetch("demos.json")).json();
document.getElementById("start").href = addressOf(demos[0].name);

const sections = new Map();
for (const { name, subject, title, caption } of demos) {
  if (!sections.has(subject)) {
    const section = copyOf("subject");
    section.dataset.subject = section.querySelector("h2").textContent = subject;
    sections.set(subject, section);
  }
  const card = copyOf("demo");
  card.href = addressOf(name);
  card.querySelector("img").src = `pictures/${name}.gif`;
  card.querySelector("h3").textContent = title || name;
  card.querySelector("p").textContent = caption;
  sections.get(subject).querySelector(".cards").append(card);
}
document.querySelector("main").append(...sections.values());
