// The gallery's face model, and moving the gallery to another.

import { call, read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { button, card, facts, notice, withCode } from "../../core/elements.js";
import { listed } from "../../core/format.js";
import { changeForm, outcomeArea, submitButton } from "../../core/forms.js";
import { live, reload } from "../../core/live.js";
import { failure } from "../../core/problems.js";
import { toast } from "../../core/toasts.js";
import { modelField } from "../../parts/settings-fields.js";
import { subjectLink } from "../../parts/subjects.js";

const LISTED_NAMES = 50;
const FACES_ADVICE =
  "Enroll the same photos again. For a picture from a visit, choose “Correct name” on that visit " +
  "and save it unchanged. If the photo or visit is gone, add a new picture and erase the old one.";

export function modelCard(gallery) {
  const path = ["galleries", gallery, "rebuild"];

  async function load() {
    const job = await readJob(path); // First, so that a finished job comes with its new model.
    const [{ model, keep_faces }, { models }] = await Promise.all([
      read(["galleries", gallery]),
      read(["models"]),
    ]);
    return { info: { gallery, model, keep_faces }, models, job };
  }

  function draw({ info, models, job }) {
    const others = models.filter(({ name }) => name !== info.model);
    return card(
      "Face model",
      facts({
        "In use": info.model,
        Licence: models.find(({ name }) => name === info.model)?.licence,
      }),
      job?.status === "failed" &&
        notice("bad", "The last rebuild failed, and changed nothing.", h("p", job.error)),
      job?.status === "running" ? progress(path, job) : offer(info, path, others),
    );
  }

  return live(load, draw);
}

function readJob(path) {
  return read(path).catch((problem) => {
    if (problem.cause !== "rebuild_not_found") throw problem;
  });
}

function offer({ gallery, keep_faces }, path, models) {
  const note = (text) => h("p.muted", withCode(text));
  if (!models.length)
    return note("This server has no other model. `facespan models add` adds one.");
  if (!keep_faces) return note("Only a gallery that keeps faces can move to another model.");

  function explain({ cause, subjects }) {
    if (cause !== "faces_missing") return null;
    const links = subjects.slice(0, LISTED_NAMES).map((subject) => subjectLink(gallery, subject));
    const names = listed(subjects.length > LISTED_NAMES ? [...links, "others"] : links);
    const shown = failure({ message: "Some pictures have no kept face." });
    shown.append(h("p", "They are pictures of ", names, "."), h("p", FACES_ADVICE));
    return shown;
  }

  const outcome = outcomeArea();
  return changeForm(
    {
      send: (json) => call("POST", path, { json }),
      show: reload,
      task: () => "Starting the rebuild",
      explain,
      outcome,
    },
    note("A rebuild moves the kept faces to another model. People are still recognised meanwhile."),
    modelField(models),
    outcome,
    submitButton("Rebuild"),
  );
}

function progress(path, { model, progress }) {
  const cancel = () => call("DELETE", path).then(reload, (error) => toast("bad", error.message));
  return [
    h("p", `Rebuilding with ${model}…`),
    h("progress", { "aria-label": "Rebuilding", value: progress }),
    h("div", button("Cancel the rebuild", cancel)),
  ];
}
