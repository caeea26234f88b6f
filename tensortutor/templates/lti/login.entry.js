// Goes on to the LMS only if this frame will be able to show its proof when it comes back.

import { askPlatform } from "./storage.js";

const offer = document.getElementById("login");
const { next, name, proof, storage } = offer.dataset;

const isStored = storage && (await askPlatform(storage, next, { subject: "lti.put_data", key: name, value: proof }));
if (isStored || document.cookie.includes(`${name}=`)) location.replace(next);
else offer.hidden = false;
