package loaded_test

import _ "github.com/muster-app/muster/app/agent/builtin" // the tests name the real agents
