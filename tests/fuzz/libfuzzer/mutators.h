// Changes that know an input's form, since few changes of single bytes get past a parser.
#pragma once

#include <string>

#include "model/vocabulary.h"

namespace htn::test {

/// One of libFuzzer's own changes, which also draw on the dictionary and on other inputs.
std::string MutateBytes(std::string bytes);

/// Changes a word, a line or a group in brackets, mostly for another of the same text.
std::string MutateText(std::string text, Dice& dice);

// These change one field or list of the records, or now and then the domain. The harness repairs the checksums.

std::string MutateSnapshot(const std::string& input, Dice& dice);
std::string MutateRecording(const std::string& recording, Dice& dice);

}  // namespace htn::test
