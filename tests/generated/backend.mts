// Arguments: the server, a key and three photos of one person.

import { readFileSync } from "node:fs";
import createClient from "openapi-fetch";
import type { paths } from "./facespan.js";

const [baseUrl, key, ...names] = process.argv.slice(2);
const [first, second, third] = names.map((name) => readFileSync(name));
const photos = [new Blob([first]), new Blob([second])];
const api = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${key}` } });
const path = { gallery: "from typescript", subject: "Ada" };

function bodySerializer(body: object) {
  const form = new FormData();
  for (const [field, values] of Object.entries(body)) {
    for (const value of [values].flat()) form.append(field, value);
  }
  return form;
}

const GALLERY = "/v1/galleries/{gallery}";
await api.PUT(GALLERY, { params: { path }, body: { keep_faces: true, rank: 2 } });
const gallery = await api.PUT(GALLERY, { params: { path }, body: { retention_days: 10 } });
console.log(`settings: keep_faces ${gallery.data?.keep_faces}, rank ${gallery.data?.rank}`);

const enrolled = await api.POST(`${GALLERY}/subjects/{subject}/samples`, {
  params: { path },
  body: { files: photos, metadata: JSON.stringify({ team: "analysis" }) },
  bodySerializer,
});
const subject = await api.GET(`${GALLERY}/subjects/{subject}`, { params: { path } });
console.log(`enrolled: ${enrolled.data?.samples} samples, team ${subject.data?.metadata?.team}`);

const { data: found } = await api.POST(`${GALLERY}/identify`, {
  params: { path },
  body: { images: [third.toString("base64")] },
});
const box: number[] | null | undefined = found?.inputs[0].box;
console.log(`identified: ${found?.decision} ${found?.subject}, a box of ${box?.length}`);

const compared = await api.POST("/v1/compare", {
  params: { query: { rank: 1 } },
  body: { left: photos, right: photos },
  bodySerializer,
});
console.log(`compared: ${compared.data?.angles.length} angle`);

const { error } = await api.GET(`${GALLERY}/subjects/{subject}`, {
  params: { path: { ...path, subject: "nobody" } },
});
console.log(`error: ${error?.status} ${error?.code}`);

const { data: session } = await api.POST(`${GALLERY}/sessions`, {
  params: { path },
  body: { subject: "Ada", purpose: "verify" },
});
const { data: prompt } = await api.POST("/v1/session/frames", {
  headers: { authorization: `Bearer ${session?.token}` },
  body: { files: [new Blob([third])] },
  bodySerializer,
});
const { data: result } = await api.GET(`${GALLERY}/sessions/{id}`, {
  params: { path: { ...path, id: session!.id } },
});
console.log(`session: ${prompt?.step ? "a step" : "over"} after one frame, ${result?.status}`);
