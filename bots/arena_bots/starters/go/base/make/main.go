// Command make generates Go from the .proto files and compiles the bot: go run ./make
//
// It parses the files with a Go library, so that nobody has to install protoc.
package main

import (
	"bytes"
{{#kernel}}
	"cmp"
{{/kernel}}
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"
)

const (
	arena = "arena_proto/v1/arena.proto"
	game  = "{{schema}}.proto"
)

func main() {
	log.SetFlags(0)
	request := generatorRequest()
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		generate(plugin, request)
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-tags=netgo",
		"-o", "bin/bot", ".")
{{#kernel}}
	// Some builds of Go have cgo off by default, or name a C compiler that only their makers have.
	build.Env = append(os.Environ(), "CGO_ENABLED=1", "CC="+cmp.Or(os.Getenv("CC"), "cc"))
{{/kernel}}
{{^kernel}}
	// A static program runs on any node of a cluster.
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
{{/kernel}}
	build.Stdout, build.Stderr = os.Stdout, os.Stderr
	check(build.Run())
}

func generatorRequest() []byte {
	compiler := protocompile.Compiler{
		Resolver: protocompile.WithStandardImports(
			&protocompile.SourceResolver{ImportPaths: []string{"proto"}}),
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	request := &pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{arena, game},
		Parameter:      proto.String("module=bot,M" + arena + "=bot/gen/arena,M" + game + "=bot/gen/game"),
	}
	files, err := compiler.Compile(context.Background(), request.FileToGenerate...)
	check(err)

	// A plugin wants every file once, after the files that it imports.
	added := map[string]bool{}
	var add func(protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i).FileDescriptor)
		}
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
	}
	for _, file := range files {
		add(file)
	}
	encoded, err := proto.Marshal(request)
	check(err)
	return encoded
}

func generate(plugin string, request []byte) {
	command := exec.Command("go", "tool", plugin)
	command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
	output, err := command.Output()
	check(err)
	var response pluginpb.CodeGeneratorResponse
	check(proto.Unmarshal(output, &response))
	if response.Error != nil {
		log.Fatal(response.GetError())
	}
	for _, file := range response.File {
		check(os.MkdirAll(filepath.Dir(file.GetName()), 0o777))
		check(os.WriteFile(file.GetName(), []byte(file.GetContent()), 0o666))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
