import { setVocabulary } from "../vocabulary.js";
import { compileFrom } from "./web.js";

setVocabulary(await compileFrom(new URL("../vocabulary.wasm", import.meta.url)));
