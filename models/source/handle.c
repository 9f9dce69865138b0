#include "model.h"
const harness handle_harnesses[] = {{0}};
