package dev.allocpacer.it.safety;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/** A Netty server that does its heavy work off the event loop. It prints its port. */
final class NettyServer extends SimpleChannelInboundHandler<HttpRequest> {
  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
    new Thread(() -> respond(context), "http-worker").start();
  }

  private static void respond(ChannelHandlerContext context) {
    InAgentsJvm.churn();
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.OK, context.alloc().directBuffer());
    response.content().writeCharSequence("served", StandardCharsets.UTF_8);
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
  }

  public static void main(String[] args) throws InterruptedException {
    InAgentsJvm.awaitAgent();
    Channel server =
        new ServerBootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel.pipeline().addLast(new HttpServerCodec(), new NettyServer());
                  }
                })
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    System.out.println("port " + ((InetSocketAddress) server.localAddress()).getPort());
  }
}
