import { call } from "../core/api.js";
import { card, facts, fill, h } from "../core/dom.js";
import { empty, notice } from "../core/feedback.js";
import {
  checkbox,
  field,
  form,
  moreOptions,
  nameInput,
  outcomeArea,
  submitButton,
} from "../core/forms.js";
import { linkTo, moveTo, subjectPlace } from "../core/navigation.js";
import { Picker } from "../parts/picker.js";
import { candidateChart } from "../parts/ranking.js";

export function enrollView({ gallery, space, crop }, knownName) {
  const picker = new Picker("Pictures of one person");
  const outcome = outcomeArea(
    empty(
      "A set works better than one picture",
      "Four or more, under different light and from different sides, make a good subject.",
      crop === "aligned" && "This gallery takes the whole image as the face, so crop them first.",
    ),
  );

  async function send({ name = "", ...query }) {
    const path = [...subjectPlace(gallery, name), "samples"];
    const enrolled = await picker.send((files) => call("POST", path, { query, files: { files } }));
    // The form goes, so that these pictures cannot be sent again under the next person's name.
    fill(inputs, h("h2", "Pictures"), picker.list).classList.add("sent");
    const another = () => moveTo(["galleries", gallery, "enroll"]);
    const next = h("button.primary", { onclick: another }, "Enroll someone else");
    setTimeout(() => next.focus({ preventScroll: true }));
    return result(gallery, enrolled, next);
  }

  const inputs = h(
    "section.card.stack",
    form(
      { send, outcome, busy: "Enrolling…" },
      field(
        "Name",
        nameInput("name", { value: knownName }),
        "If a subject has this name, the pictures are added to it.",
      ),
      picker.element,
      space === "embedding" &&
        moreOptions(checkbox("force", "Keep faces that seem to be someone else's")),
      submitButton("Enroll"),
    ),
  );
  return h("div.columns", inputs, outcome);
}

function result(gallery, { subject, samples, rank, inputs, also_matches }, nextButton) {
  const added = inputs.filter(({ status }) => status === "used").flatMap((input) => input.samples);
  const leftOut = inputs.filter(({ status }) => status !== "used").length;
  const title =
    added.length === samples ? "Enrolled" : added.length ? "Added to" : "Nothing new for";
  return card(
    `${title} ${subject}`,
    facts({ Samples: samples, Rank: rank, "Files left out": leftOut || null }),
    also_matches.length > 0 && [
      notice(
        "warning",
        "This person may be enrolled under another name too.",
        h("p", "Two subjects that are equally near make the answer “unknown”. Erase one of them."),
      ),
      candidateChart(gallery, also_matches),
    ],
    h(
      "div.row",
      nextButton,
      linkTo(subjectPlace(gallery, subject), "Open subject", { class: "button" }),
    ),
  );
}
