// One mapper: the progress of its training, and then how well it does.

import { call, read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import {
  button,
  card,
  facts,
  heading,
  moment,
  notice,
  table,
  withCode,
} from "../../core/elements.js";
import { count, percent } from "../../core/format.js";
import { live } from "../../core/live.js";
import { redirect } from "../../core/navigation.js";
import { isLimited, may } from "../../core/session.js";
import { confirmErasing } from "../../parts/erasing.js";
import { renderer } from "./render.js";

export function mapperView(name) {
  return live(() => read(["mappers", name]), page);
}

function page(info) {
  const isBuiltIn = info.created_at === null;
  const mayErase = !isBuiltIn && may("admin") && !isLimited();
  const askToErase = () =>
    confirmErasing({
      title: `Erase “${info.mapper}”`,
      consequence: "Its training is lost.",
      send: () => call("DELETE", ["mappers", info.mapper]),
      done: () => redirect(["mappers"]),
    });
  const body = {
    ready: () => [info.model ? usage(info) : renderer(info), measurements(info)],
    training: () =>
      card("Training", h("progress", { "aria-label": "Training", value: info.progress })),
    failed: () => notice("bad", "Training failed.", h("p", info.error)),
  };
  const origin = isBuiltIn ? "built in" : moment(info.created_at);
  const kind = info.model ?? `${info.transform} · ${info.invariance}`;
  return [
    heading(
      info.mapper,
      [`${kind} · `, origin],
      mayErase && button("Erase mapper", askToErase, "danger"),
    ),
    body[info.status](),
    info.skipped > 0 && skippedFiles(info),
  ];
}

function usage({ model, nuisances }) {
  const values = nuisances.map(({ name, values }) => [name, values.join(", ")]);
  return card(
    `On the vectors of ${model}`,
    h("p", withCode("A gallery takes it up with `facespan mapper use`, without enrolling again.")),
    values.length > 0 && table(["Nuisance", "Values"], values),
  );
}

function measurements({ metrics, model, dimension }) {
  if (!metrics) return null;
  const { rank1, discriminability: share } = metrics;
  return card(
    "On people held out of training",
    facts({
      Pictures: metrics.images.toLocaleString("en"),
      People: metrics.subjects,
      "Held out": metrics.held_out_subjects,
      Dimension: dimension,
    }),
    table(
      ["Measure", model ?? "Pixels", "Mapped"],
      [
        ["Named from one enrolled picture", percent(rank1.before), percent(rank1.after)],
        ["Variance that lies between people", percent(share.before), percent(share.after)],
      ],
    ),
  );
}

function skippedFiles({ skipped, skipped_files }) {
  const rows = skipped_files.map(({ name, reason }) => [name, reason]);
  return card(`${count(skipped, "file")} left out of training`, table(["File", "Reason"], rows));
}
