// Asks for a key.

import { h } from "../core/dom.js";
import { withCode } from "../core/elements.js";
import { field } from "../core/fields.js";
import { submitButton } from "../core/forms.js";
import { failure } from "../core/problems.js";
import { session, signIn } from "../core/session.js";

const HINT = "Your administrator can give you one. `facespan serve` prints the admin key's link.";

export function signInView() {
  const key = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    pattern: " *[!-~][ -~]*", // An HTTP header can carry only printable ASCII.
    title: "A key has only ASCII letters, digits and punctuation.",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(key.value.trim());
  };
  return h(
    "form.card.stack.narrow",
    { onsubmit },
    h("h1", "Sign in"),
    session.rejected && failure({ message: "The key is wrong or has been revoked." }),
    field("Key", key, withCode(HINT)),
    submitButton("Sign in"),
  );
}
