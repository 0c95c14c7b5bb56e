// Makes the calls that standard input asks for, and reports what each one did. See exchange.rs.
// This process belongs to the answer. It is told no expected value and it decides nothing.
//
// It shares a package with the answer, so every name in it, even an import's, has a prefix.
package main

import (
	refgradeBufio "bufio"
	refgradeFmt "fmt"
	refgradeIo "io"
	refgradeOs "os"
	refgradeReflect "reflect"
	refgradeRuntime "runtime"
	refgradeStrconv "strconv"
	refgradeStrings "strings"
)

type refgradeValue struct {
	tag   byte
	text  string
	items []refgradeValue
}

type refgradeRaised struct{ name, message string }

func refgradeRead(input *refgradeBufio.Reader) refgradeValue {
	head, _ := input.ReadString(';')
	value := refgradeValue{tag: head[0], text: head[1 : len(head)-1]}
	switch value.tag {
	case 's':
		length, _ := refgradeStrconv.Atoi(value.text)
		text := make([]byte, length)
		refgradeIo.ReadFull(input, text)
		value.text = string(text)
	case '[', '<', '{':
		for item := refgradeRead(input); item.tag != ']'; item = refgradeRead(input) {
			value.items = append(value.items, item)
		}
	}
	return value
}

func refgradeText(tag, text string) string {
	return tag + refgradeStrconv.Itoa(len(text)) + ";" + text
}

// Several results are a list.
func refgradeEncode(results ...interface{}) string {
	var out refgradeStrings.Builder
	switch len(results) {
	case 0:
		return "N;"
	case 1:
		refgradeWrite(&out, refgradeReflect.ValueOf(results[0]))
	default:
		refgradeWrite(&out, refgradeReflect.ValueOf(results))
	}
	return out.String()
}

func refgradeWrite(out *refgradeStrings.Builder, value refgradeReflect.Value) {
	switch kind := value.Kind(); {
	case !value.IsValid():
		out.WriteString("N;")
	case value.Type().String() == "*big.Int" && !value.IsNil():
		refgradeFmt.Fprintf(out, "i%v;", value)
	case kind == refgradeReflect.Interface || kind == refgradeReflect.Ptr:
		refgradeWrite(out, value.Elem())
	case kind == refgradeReflect.Bool:
		out.WriteString(map[bool]string{true: "T;", false: "F;"}[value.Bool()])
	case value.CanInt() || value.CanUint():
		refgradeFmt.Fprintf(out, "i%d;", value)
	case value.CanFloat():
		refgradeFmt.Fprintf(out, "%s%v;", map[int]string{32: "f", 64: "d"}[value.Type().Bits()], value.Float())
	case kind == refgradeReflect.String:
		out.WriteString(refgradeText("s", value.String()))
	case kind == refgradeReflect.Slice && value.IsNil():
		out.WriteString("n;")
	case kind == refgradeReflect.Slice || kind == refgradeReflect.Array:
		out.WriteString("[;")
		for at := 0; at < value.Len(); at++ {
			refgradeWrite(out, value.Index(at))
		}
		out.WriteString("];")
	case kind == refgradeReflect.Map:
		out.WriteString("{;")
		for entry := value.MapRange(); entry.Next(); {
			refgradeWrite(out, entry.Key())
			refgradeWrite(out, entry.Value())
		}
		out.WriteString("];")
	default:
		out.WriteString(refgradeText("o", value.Type().String()))
	}
}

func refgradeDecode(value refgradeValue, wanted refgradeReflect.Type) refgradeReflect.Value {
	made, kind, tag := refgradeReflect.New(wanted).Elem(), wanted.Kind(), value.tag
	isList := tag == '[' || tag == '<'
	whole, notWhole := refgradeStrconv.ParseInt(value.text, 10, 64)
	natural, notNatural := refgradeStrconv.ParseUint(value.text, 10, 64)
	if letters := []rune(value.text); tag == 's' && len(letters) == 1 && (kind == refgradeReflect.Int32 || kind == refgradeReflect.Uint8) {
		return refgradeDecode(refgradeValue{tag: 'i', text: refgradeStrconv.Itoa(int(letters[0]))}, wanted)
	}
	switch {
	case tag == 'N' && (kind == refgradeReflect.Interface || kind == refgradeReflect.Ptr || kind == refgradeReflect.Slice || kind == refgradeReflect.Map):
	case kind == refgradeReflect.Interface:
		list := []interface{}{}
		like := map[byte]interface{}{'T': true, 'F': true, 'i': 0, 'd': 0.0, 's': "", '[': list, '<': list, '{': map[string]interface{}{}}
		made.Set(refgradeDecode(value, refgradeReflect.TypeOf(like[tag])))
	case kind == refgradeReflect.Ptr:
		made.Set(refgradeDecode(value, wanted.Elem()).Addr())
	case kind == refgradeReflect.Bool && (tag == 'T' || tag == 'F'):
		made.SetBool(tag == 'T')
	case tag == 'i' && made.CanInt() && notWhole == nil && !made.OverflowInt(whole):
		made.SetInt(whole)
	case tag == 'i' && made.CanUint() && notNatural == nil && !made.OverflowUint(natural):
		made.SetUint(natural)
	case (tag == 'i' || tag == 'd') && made.CanFloat():
		number, _ := refgradeStrconv.ParseFloat(value.text, 64)
		made.SetFloat(number)
	case tag == 's' && refgradeReflect.TypeOf("").ConvertibleTo(wanted):
		made.Set(refgradeReflect.ValueOf(value.text).Convert(wanted))
	case isList && (kind == refgradeReflect.Slice || kind == refgradeReflect.Array && made.Len() == len(value.items)):
		if kind == refgradeReflect.Slice {
			made.Set(refgradeReflect.MakeSlice(wanted, len(value.items), len(value.items)))
		}
		for at, item := range value.items {
			made.Index(at).Set(refgradeDecode(item, wanted.Elem()))
		}
	case tag == '{' && kind == refgradeReflect.Map:
		made.Set(refgradeReflect.MakeMap(wanted))
		for at := 0; at < len(value.items); at += 2 {
			made.SetMapIndex(refgradeDecode(value.items[at], wanted.Key()), refgradeDecode(value.items[at+1], wanted.Elem()))
		}
	case tag == 'i' || tag == 'd':
		panic(refgradeRaised{"TypeError", value.text + " does not fit the type " + wanted.String()})
	default:
		panic(refgradeRaised{"TypeError", "an argument does not fit the type " + wanted.String()})
	}
	return made
}

// An error as the last result is raised, or else left out.
func refgradeApply(function interface{}, given refgradeValue) string {
	callee := refgradeReflect.ValueOf(function)
	if callee.Type().NumIn() != len(given.items) {
		panic(refgradeRaised{"TypeError", refgradeFmt.Sprintf("it does not take %d arguments", len(given.items))})
	}
	var arguments []refgradeReflect.Value
	for at, item := range given.items {
		arguments = append(arguments, refgradeDecode(item, callee.Type().In(at)))
	}
	call := callee.Call
	if callee.Type().IsVariadic() {
		call = callee.CallSlice
	}
	var results []interface{}
	for _, result := range call(arguments) {
		if result.Type().String() != "error" {
			results = append(results, result.Interface())
		} else if !result.IsNil() {
			panic(refgradeRaised{"an error", refgradeFmt.Sprint(result)})
		}
	}
	return refgradeEncode(results...)
}

func refgradeAttempt(call func() string) (report string) {
	defer func() {
		cause := recover()
		raised, isOurs := cause.(refgradeRaised)
		if cause == nil {
			return
		} else if !isOurs {
			raised = refgradeRaised{"a panic", refgradeFmt.Sprint(cause)}
		}
		file, line, found := "", 0, true
		for depth := 0; found && !refgradeStrings.HasSuffix(file, "main.go"); depth++ {
			_, file, line, found = refgradeRuntime.Caller(depth)
		}
		report = refgradeFmt.Sprintf("x;%s%si%d;", refgradeText("s", raised.name), refgradeText("s", raised.message), line)
	}()
	return "v;" + call()
}

func refgradeServe(call func(int, refgradeValue) string) {
	request := refgradeRead(refgradeBufio.NewReader(refgradeOs.Stdin))
	reports, _ := refgradeOs.Create("refgrade.reports")
	for _, one := range request.items {
		index, _ := refgradeStrconv.Atoi(one.items[0].text)
		reports.WriteString(refgradeAttempt(func() string { return call(index, one.items[1]) }))
	}
	reports.WriteString("e;")
}

// For tests that run here, it stands for `testing.T` and for testify's assertions.
type refgradeT struct{}

func (t *refgradeT) Run(_ string, test func(*refgradeT)) { test(t) }

func (t *refgradeT) Errorf(format string, values ...interface{}) {
	panic(refgradeRaised{"AssertionError", refgradeFmt.Sprintf(format, values...)})
}

func (t *refgradeT) Equal(expected, got interface{}, _ ...interface{}) {
	if !refgradeReflect.DeepEqual(expected, got) {
		t.Errorf("%#v is not %#v", got, expected)
	}
}

var refgradeTicks int64

// Tests that seed with the time get another seed each time they ask, and the same ones in every run.
func refgradeClock() int64 {
	refgradeTicks++
	return refgradeTicks
}
