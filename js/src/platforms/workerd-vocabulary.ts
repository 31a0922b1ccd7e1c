import { setVocabulary } from "../vocabulary.js";
import vocabulary from "../vocabulary.wasm";

setVocabulary(vocabulary);
