package config

import (
	"errors"
	"reflect"

	"shadercache/coordinator/wire"
)

// Fixes are a list and not a map by game, because viper lowers the case of a map's keys.

// checkFixText refuses a name or an id that the file's format has already turned into a number.
// It would come back as other text: 1.10 as 1.1, or 007 as 7.
func checkFixText(from, to reflect.Value) (any, error) {
	if entry, ok := from.Interface().(map[string]any); ok && to.Type() == reflect.TypeFor[wire.Fix]() {
		if game, given := entry["game"]; given && (game == nil || game == "" || reflect.TypeOf(game).Kind() != reflect.String) {
			return nil, errors.New("has a game that is empty or not text; put its name in quotes")
		}
		// Without this, a list that was left empty would widen the fix to the whole game.
		if shaders, given := entry["shaders"]; given && (shaders == nil || shaders == "" || reflect.DeepEqual(shaders, []any{})) {
			return nil, errors.New("has an empty list of shaders")
		}
	}
	if to.Type() == reflect.TypeFor[wire.ShaderID]() && from.Kind() != reflect.String {
		return nil, errors.New("is not text; put the id in quotes")
	}
	return from.Interface(), nil
}
