import { call, refusal, signIn } from "../core/api.js";
import { h } from "../core/dom.js";
import { failure, withCode } from "../core/feedback.js";
import { field, form, outcomeArea, submitButton } from "../core/forms.js";
import { refresh } from "../core/navigation.js";

const HINT =
  "`facespan serve` prints a link that signs you in, and says where the admin key is. " +
  "This tab keeps the key until it closes.";

export function signInView() {
  async function send({ key }) {
    signIn(key);
    await call("GET", ["galleries"]); // Any key may do this, so it tells whether the key is one.
    refresh();
  }

  const key = h("input", {
    name: "key",
    type: "password",
    required: true,
    autofocus: true,
    pattern: " *[!-~][ -~]*", // What a header can carry.
    title: "A key has only ASCII letters, digits and punctuation.",
  });
  const outcome = outcomeArea(refusal && failure({ title: refusal.detail }));
  const fields = [field("Key", key, withCode(HINT)), outcome, submitButton("Sign in")];
  return h("section.card.stack.narrow", h("h1", "Sign in"), form({ send, outcome }, fields));
}
