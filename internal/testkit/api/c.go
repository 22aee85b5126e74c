package main

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"strings"
)

// printC prints the values of idem's enumerations, and the places of its structures' fields.
func printC(object string) error {
	file, err := elf.Open(object)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.DWARF()
	if err != nil {
		return err
	}
	for entries := info.Reader(); ; {
		entry, err := entries.Next()
		if entry == nil {
			return err
		}
		name, _ := entry.Val(dwarf.AttrName).(string)
		switch {
		case entry.Tag == dwarf.TagEnumerator && strings.HasPrefix(name, "IDEM_"):
			fmt.Println("c constant", name, "=", entry.Val(dwarf.AttrConstValue))
		case entry.Tag == dwarf.TagStructType && strings.HasPrefix(name, "idem_"):
			t, err := info.Type(entry.Offset)
			if err != nil {
				return err
			}
			for _, field := range t.(*dwarf.StructType).Field {
				fmt.Println("c field", name+"."+field.Name, field.Type, "at", field.ByteOffset)
			}
		}
	}
}
