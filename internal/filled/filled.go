// Package filled lets tests show that a field-by-field encoding misses no field.
package filled

import (
	"reflect"
	"time"
)

// Value returns a T in which every field that JSON would keep, at any depth, is set.
func Value[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), "")
	return value
}

func fill(v reflect.Value, name string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(name + ` "é"`)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(len(name)))
	case reflect.Uint8:
		v.SetUint(1)
	case reflect.Float64:
		v.SetFloat(0.5)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]int{"a": 1}))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), name)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(1), name)
	default:
		if at, ok := v.Addr().Interface().(*time.Time); ok {
			*at = time.UnixMicro(1500).UTC()
			return
		}
		for field, value := range v.Fields() {
			if field.Tag.Get("json") != "-" {
				fill(value, field.Name)
			}
		}
	}
}
